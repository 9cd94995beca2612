//go:build fidelity

package autoscaler

import (
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

const name, container = "web", "app"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// realAutoscaler is one autoscaler under kube-controller-manager. Its Pods are made before the
// controller starts and never change, so no result depends on the lag of the controller's cache.
type realAutoscaler struct {
	client    client.Client
	namespace string
	pods      int
	requests  chan metricsRequest
	// pending is the request of the reconcile that is under way.
	pending metricsRequest
}

func newRealAutoscaler(t *testing.T, c *cluster.Cluster, s setup) *realAutoscaler {
	t.Helper()
	a := &realAutoscaler{client: c.Client, namespace: c.Namespace(t), pods: s.realPods(), requests: make(chan metricsRequest)}
	labels := map[string]string{"app": name}
	spec := corev1.PodSpec{Containers: []corev1.Container{{
		Name: container, Image: "app:1", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}},
	}}}
	must(t, c.Client.Create(t.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(s.replicas)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
		},
	}))
	started := metav1.NewTime(time.Now().Add(-time.Hour))
	for i := range a.pods {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: podName(i), Labels: labels}, Spec: *spec.DeepCopy()}
		must(t, c.Client.Create(t.Context(), pod))
		pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &started
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: started}}
		must(t, c.Client.Status().Update(t.Context(), pod))
	}
	var hpa autoscalingv2.HorizontalPodAutoscaler
	must(t, yaml.UnmarshalStrict([]byte(s.manifest()), &hpa))
	hpa.Namespace = a.namespace
	must(t, c.Client.Create(t.Context(), &hpa))
	return a
}

func podName(i int) string { return fmt.Sprint(name, "-", i) }

// await waits for the next reconcile to ask for metrics. The one before it has then finished.
func (a *realAutoscaler) await(t *testing.T) {
	t.Helper()
	select {
	case a.pending = <-a.requests:
	case <-time.After(cluster.Patience):
		t.Fatal("the controller did not ask for metrics")
	}
}

// step is one reconcile, which made its decision between two times.
type step struct {
	replicas int
	from, to time.Time
}

// reconcile lets one reconcile finish, with a load in millicores shared among the Pods, of which some have no metric.
func (a *realAutoscaler) reconcile(t *testing.T, load, missing int) step {
	t.Helper()
	usage := map[string]int{}
	for i := range a.pods - missing {
		usage[podName(i)] = load / a.pods
	}
	from := time.Now()
	a.pending <- usage
	a.await(t)
	to := time.Now()
	var d appsv1.Deployment
	must(t, a.client.Get(t.Context(), client.ObjectKey{Namespace: a.namespace, Name: name}, &d))
	return step{int(*d.Spec.Replicas), from, to}
}
