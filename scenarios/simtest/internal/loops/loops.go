package loops

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

const controllerManager = "kube-controller-manager"

// cloudTime is how long it takes to make a disk or a load balancer, or to grow a disk.
var cloudTime = sim.Fixed(time.Second)

// controller is the control loop of one built-in kind.
type controller interface {
	changed(e kube.Event)
	sync(o *kube.Object)
	join(s *apiserver.Server, by apiserver.Author, sync func(*kube.Object))
}

// Start gives a server its Nodes and its StorageClass, runs the loops, and returns the plant that
// faults act on. With config.NoScheduler there is no cluster behind the API server, as in
// envtest: only claims are protected, and the plant is nil. The guests may be nil.
func Start(s *apiserver.Server, config nodes.Config, guests Guests) *plant.Plant {
	claims := claimObjects{storeClient{Server: s}.as(api.StorageLoops, controllerManager)}
	storage.Protect(s.Server, claims, reaction)
	if config.NoScheduler {
		return nil
	}
	config.Initial, config.Placement, config.Program, config.HidePods = initialNodes, nodes.ByName, "its container", true
	kubelet := claims.as(api.Kubelet, "kubelet")
	pool := nodes.NewPool(s.Server, config, &podObjects{storeClient: kubelet, restartsReported: map[kube.UID]int{}}, noClusters{})
	s.SeedFixture(defaultClass)

	programs := &containers{storeClient: kubelet, workTime: config.PodStart, random: s.Kernel.Stream(api.Kubelet), guests: guests}
	driver := storage.Config{Provision: cloudTime, Resize: cloudTime, NoNodeExpansion: true}
	programs.volumes = storage.New(s.Server, pool, driver, claims, programs.volumeChanged)
	pool.RunPrograms(programs.start)
	if guests != nil {
		pool.RunProbes(programs.probesOf, func(nodes.ProbeRestart) {})
	}
	for _, kind := range []gvk{configMapKind, secretKind, claimKind} {
		s.Watch(&claims.kind(kind).Kind, func(kube.Event) { programs.retry() })
	}
	s.Watch(&claims.kind(claimKind).Kind, func(kube.Event) { pool.RetryUnschedulable() })
	startControllers(s, pool, programs.volumes)

	p := plant.Unmanaged(s.Server)
	pods.Adopt(p, pool)
	network.Part.Build(p)
	return p
}

// noClusters is the census of a world in which no Pod counts for a PostgresCluster.
type noClusters struct{}

func (noClusters) ClusterOf(*kube.Meta) kube.UID { return 0 }
func (noClusters) Serving(kube.UID, int)         {}

func startControllers(s *apiserver.Server, pool *nodes.Pool, system *storage.System) {
	var all []controller
	run := func(c controller, name, manager string) {
		c.join(s, apiserver.Author{Name: name, Manager: manager}, c.sync)
		all = append(all, c)
	}
	namespaces := new(namespaces)
	run(&readinessGates{pool: pool}, api.Kubelet, "kubelet")
	run(&binder{volumes: system}, api.StorageLoops, controllerManager)
	run(new(volumes), api.StorageLoops, controllerManager)
	run(new(replicaSets), "replicaset controller", controllerManager)
	run(new(deployments), "deployment controller", controllerManager)
	run(new(statefulSets), "statefulset controller", controllerManager)
	run(new(daemonSets), "daemonset controller", controllerManager)
	run(new(jobs), "job controller", controllerManager)
	run(new(balancers), "service controller", "cloud-controller-manager")
	run(namespaces, "namespace controller", controllerManager)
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

// Furnished reports whether the cluster itself provides an object, as it does Nodes and Namespaces.
func Furnished(o *kube.Object) bool { return o.Annotations[apiserver.MadeBy] == "cluster" }

// Made reports whether the loops created an object.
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
		return o.Annotations[apiserver.MadeBy] != ""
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
