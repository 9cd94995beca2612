package controllers

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

type (
	clusterEvent = manager.Event[api.ClusterSpec, api.ClusterStatus]
	podEvent     = manager.Event[api.PodSpec, api.PodStatus]
)

// newLevel returns the level-triggered reconciler with its usual parts.
func newLevel(reads client.Source, count counter) *level {
	pods := client.For(api.Pods, reads)
	return &level{clusters: client.For(api.Clusters, reads), pods: pods, children: owned{}, counter: count, scaler: generatedNames{pods}, writeStatus: true}
}

// ownership is how a cluster and its Pods are linked.
type ownership interface {
	selector(api.Cluster) kube.Selector
	// parent returns the cluster in the form that its new Pods should refer to.
	parent(api.Cluster) api.Cluster
}

// owned gives each Pod an owner reference, so that the garbage collector deletes the Pod with
// its cluster.
type owned struct{}

func (owned) selector(cluster api.Cluster) kube.Selector { return kube.OwnedBy(cluster.Meta) }

func (owned) parent(cluster api.Cluster) api.Cluster { return cluster }

// counter returns how many Pods a cluster seems to have, and how many to create. A negative
// number means that many to delete.
type counter interface {
	count(ctx *client.Context, cluster api.Cluster, pods []api.Pod) (seen, missing int)
}

// existingCounter counts a Pod from the moment that it exists, as a ReplicaSet does.
type existingCounter struct{}

func (existingCounter) count(_ *client.Context, cluster api.Cluster, pods []api.Pod) (seen, missing int) {
	return len(pods), cluster.Spec.Replicas - len(pods)
}

// scaler creates and deletes Pods. The guards against a stale cache are scalers too.
type scaler interface {
	create(ctx *client.Context, cluster api.Cluster, existing []api.Pod, n int) error
	delete(ctx *client.Context, cluster api.Cluster, victims []api.Pod) error
}

// generatedNames is the scaler with no guard: every create makes a new Pod.
type generatedNames struct{ pods api.PodClient }

func (s generatedNames) create(ctx *client.Context, cluster api.Cluster, _ []api.Pod, n int) error {
	return createPods(ctx, s.pods, cluster, n)
}

func (s generatedNames) delete(ctx *client.Context, _ api.Cluster, victims []api.Pod) error {
	return deletePods(ctx, s.pods, victims)
}

// patchStatus reports the number of Pods that a reconcile saw, unless the status already says so.
func patchStatus(ctx *client.Context, clusters api.ClusterClient, cluster api.Cluster, seen int) error {
	status := cluster.Status
	status.ObservedGeneration, status.Replicas = cluster.Generation, seen
	if status == cluster.Status {
		return nil
	}
	return clusters.PatchStatus(ctx, cluster, status)
}

func createPods(ctx *client.Context, pods api.PodClient, cluster api.Cluster, n int) error {
	for range n {
		if err := pods.Create(ctx, api.NewPod(cluster)); err != nil {
			return err
		}
	}
	return nil
}

func deletePods(ctx *client.Context, pods api.PodClient, victims []api.Pod) error {
	for _, pod := range victims {
		if err := pods.Delete(ctx, pod.Key); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// replacement returns a new Pod with the same owner as a Pod that is being deleted.
func replacement(pod api.Pod) api.Pod {
	return api.NewPod(api.Cluster{Meta: kube.Meta{Key: pod.OwnerKey(), UID: pod.Controller().UID, Labels: pod.Labels}, Spec: api.ClusterSpec{Image: pod.Spec.Image}})
}

// isDeletion reports whether an event shows a Pod terminating or gone.
func isDeletion(e podEvent) bool { return e.Type == kube.Deleted || e.New.Terminating() }

// active leaves out the Pods that are terminating.
func active(pods []api.Pod) []api.Pod {
	return slices.DeleteFunc(pods, func(pod api.Pod) bool { return pod.Terminating() })
}

// surplus picks the n best Pods to delete: unready Pods first, then the newest.
func surplus(pods []api.Pod, n int) []api.Pod {
	slices.SortFunc(pods, func(a, b api.Pod) int {
		switch {
		case a.Status.Ready == b.Status.Ready:
			return cmp.Compare(b.UID, a.UID)
		case a.Status.Ready:
			return +1
		default:
			return -1
		}
	})
	return pods[:min(n, len(pods))]
}
