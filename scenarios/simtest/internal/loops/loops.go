package loops

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Config is how long a Pod takes. If ScheduleTime is always [sim.Never], there is no cluster
// behind the API server, as in envtest: nothing answers but the protection of claims.
type Config struct{ ScheduleTime, PodStart, PodStop sim.Delay }

// controller is one loop.
type controller interface {
	changed(e kube.Event)
	sync(o *kube.Object)
	join(s *apiserver.Server, by apiserver.Author, sync func(*kube.Object))
}

// Start gives a server its Nodes and its StorageClass, and runs the loops.
func Start(s *apiserver.Server, c Config) {
	var all []controller
	run := func(c controller, name, manager string) {
		c.join(s, apiserver.Author{Name: name, Manager: manager}, c.sync)
		all = append(all, c)
	}
	const manager = "kube-controller-manager"
	run(new(protection), api.StorageLoops, manager)
	namespaces := new(namespaces)
	if c.ScheduleTime != sim.Fixed(sim.Never) {
		for _, f := range fixtures {
			s.Furnish(f)
		}
		run(&scheduler{takes: c.ScheduleTime}, api.Scheduler, "kube-scheduler")
		run(&kubelet{start: c.PodStart, stop: c.PodStop}, api.Kubelet, "kubelet")
		run(new(claims), api.StorageLoops, manager)
		run(new(volumes), api.StorageLoops, manager)
		run(new(replicaSets), "replicaset controller", manager)
		run(new(deployments), "deployment controller", manager)
		run(new(statefulSets), "statefulset controller", manager)
		run(new(daemonSets), "daemonset controller", manager)
		run(new(jobs), "job controller", manager)
		run(new(balancers), "service controller", "cloud-controller-manager")
		run(namespaces, "namespace controller", manager)
	}
	s.WatchAll(func(e kube.Event) {
		if e.Type == kube.Deleted { // of any kind: it may have been the last in its Namespace
			namespaces.unpark()
		}
		if k := apiserver.KindOf(e.Object); k.BuiltIn && k.GVK.Version == "v1" { // so a kind's name is enough to know it by
			for _, c := range all {
				c.changed(e)
			}
		}
	})
}

// madeBy is an annotation for what bears no other mark of its maker.
const madeBy = "loopsim/made-by"

// Made reports whether an object is one that the loops make.
func Made(o *kube.Object) bool {
	if !apiserver.KindOf(o).BuiltIn {
		return false
	}
	switch owner := o.Controller().Kind; o.Kind.Name {
	case podKind.Kind:
		if owner == "" { // it may have outlived its workload
			return o.Labels[batchv1.ControllerUidLabel]+o.Labels[appsv1.DefaultDeploymentUniqueLabelKey]+o.Labels[appsv1.ControllerRevisionHashLabelKey] != ""
		}
		return slices.Contains([]string{replicaSetKind.Kind, statefulSetKind.Kind, daemonSetKind.Kind, jobKind.Kind}, owner)
	case replicaSetKind.Kind:
		return owner == deploymentKind.Kind
	case revisionKind.Kind:
		return owner == statefulSetKind.Kind
	default:
		return o.Annotations[madeBy] != ""
	}
}

var (
	podKind         = corev1.SchemeGroupVersion.WithKind("Pod")
	nodeKind        = corev1.SchemeGroupVersion.WithKind("Node")
	configMapKind   = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	secretKind      = corev1.SchemeGroupVersion.WithKind("Secret")
	serviceKind     = corev1.SchemeGroupVersion.WithKind("Service")
	namespaceKind   = corev1.SchemeGroupVersion.WithKind("Namespace")
	claimKind       = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	volumeKind      = corev1.SchemeGroupVersion.WithKind("PersistentVolume")
	classKind       = storagev1.SchemeGroupVersion.WithKind("StorageClass")
	replicaSetKind  = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	deploymentKind  = appsv1.SchemeGroupVersion.WithKind("Deployment")
	statefulSetKind = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	daemonSetKind   = appsv1.SchemeGroupVersion.WithKind("DaemonSet")
	revisionKind    = appsv1.SchemeGroupVersion.WithKind("ControllerRevision")
	jobKind         = batchv1.SchemeGroupVersion.WithKind("Job")
)
