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
	return &level{clusters: client.For(api.Clusters, reads), pods: pods, children: owned{}, ifGone: kube.IgnoreNotFound, count: count, scaler: generatedNames{pods}, report: patchStatus}
}

// family is how a cluster and its Pods know each other.
type family interface {
	selector(api.Cluster) kube.Selector
	// parent returns the cluster as its Pods are to refer to it.
	parent(api.Cluster) api.Cluster
}

// owned gives each Pod an owner reference, by which the garbage collector deletes it with its cluster.
type owned struct{}

func (owned) selector(cluster api.Cluster) kube.Selector { return kube.OwnedBy(cluster.Meta) }

func (owned) parent(cluster api.Cluster) api.Cluster { return cluster }

// counter says how many Pods a cluster seems to have, and how many to create
// or, if negative, to delete.
type counter func(ctx *client.Context, cluster api.Cluster, pods []api.Pod) (seen, missing int)

// countExisting counts a Pod from the moment that it exists, as a ReplicaSet does.
func countExisting(_ *client.Context, cluster api.Cluster, pods []api.Pod) (seen, missing int) {
	return len(pods), cluster.Spec.Replicas - len(pods)
}

// scaler carries out a decision. A guard is a scaler that does so with care.
type scaler interface {
	create(ctx *client.Context, cluster api.Cluster, existing []api.Pod, n int) error
	delete(ctx *client.Context, cluster api.Cluster, victims []api.Pod) error
}

// generatedNames does as it is told: every create makes a new Pod.
type generatedNames struct{ pods api.PodClient }

func (s generatedNames) create(ctx *client.Context, cluster api.Cluster, _ []api.Pod, n int) error {
	return createPods(ctx, s.pods, cluster, n)
}

func (s generatedNames) delete(ctx *client.Context, _ api.Cluster, victims []api.Pod) error {
	return deletePods(ctx, s.pods, victims)
}

// reporter tells the world what a pass saw.
type reporter func(ctx *client.Context, clusters api.ClusterClient, cluster api.Cluster, seen int) error

func patchStatus(ctx *client.Context, clusters api.ClusterClient, cluster api.Cluster, seen int) error {
	status := cluster.Status
	status.ObservedGeneration, status.Replicas = cluster.Generation, seen
	if status == cluster.Status {
		return nil
	}
	return clusters.PatchStatus(ctx, cluster, status)
}

func reportNothing(*client.Context, api.ClusterClient, api.Cluster, int) error { return nil }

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

// replacement returns a new Pod with the same owner as one that is going.
func replacement(pod api.Pod) api.Pod {
	return api.NewPod(api.Cluster{Meta: kube.Meta{Key: pod.OwnerKey(), UID: pod.Controller().UID, Labels: pod.Labels}, Spec: api.ClusterSpec{Image: pod.Spec.Image}})
}

// leaving reports whether an event shows a Pod terminating or gone.
func leaving(e podEvent) bool { return e.Type == kube.Deleted || e.New.Terminating() }

// active leaves out the Pods that are terminating.
func active(pods []api.Pod) []api.Pod {
	return slices.DeleteFunc(pods, func(pod api.Pod) bool { return pod.Terminating() })
}

// surplus picks the n Pods that will be missed least: the unready first, then
// the newest.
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
