package postgres

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	instances = 3
	agentPort = 8008
	// clusterLabel has the name of a Pod's cluster.
	clusterLabel = "cluster"
	dataVolume   = "data"
)

func (c *Cluster) podName(i int) string { return fmt.Sprintf("%s-%d", c.Name, i) }

// host returns a Pod's DNS name.
func (c *Cluster) host(pod string) string {
	return pod + "." + c.Name + "-pods." + c.Namespace + ".svc"
}

func (c *Cluster) podLabels() map[string]string {
	return map[string]string{"app": "postgres", clusterLabel: c.Name}
}

// clientService leads to the primary. During an election, it selects no Pod.
func (c *Cluster) clientService() *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name},
		Spec: corev1.ServiceSpec{
			Selector: map[string]string{appsv1.StatefulSetPodNameLabel: c.Status.Primary},
			Ports:    []corev1.ServicePort{{Port: 5432}},
		},
	}
}

// headlessService gives each Pod its DNS name.
func (c *Cluster) headlessService() *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name + "-pods"},
		Spec:       corev1.ServiceSpec{Selector: c.podLabels(), ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true},
	}
}

func (c *Cluster) statefulSet() *appsv1.StatefulSet {
	container := corev1.Container{
		Name: "postgres", Image: "postgres-agent:1",
		VolumeMounts:   []corev1.VolumeMount{{Name: dataVolume, MountPath: "/var/lib/postgresql"}},
		ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(5432)}}, PeriodSeconds: 2},
	}
	claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: dataVolume}, Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")}},
	}}
	return &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name},
		Spec: appsv1.StatefulSetSpec{
			Replicas: new(int32(instances)), ServiceName: c.headlessService().Name, PodManagementPolicy: appsv1.ParallelPodManagement,
			Selector:             &metav1.LabelSelector{MatchLabels: c.podLabels()},
			Template:             corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: c.podLabels()}, Spec: corev1.PodSpec{Containers: []corev1.Container{container}}},
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{claim},
		},
	}
}
