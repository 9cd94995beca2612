package reporter

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// reporter replaces the Pods whose memory differs from the spec's, one at a time, and writes
// the number of ready Pods in the status.
type reporter struct {
	clusters api.ClusterClient
	pods     api.PodClient
	memory   comparison
}

func (r *reporter) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	return manager.Result{}, r.converge(ctx, cluster)
}

func (r *reporter) converge(ctx *client.Context, cluster api.Cluster) error {
	pods, err := r.pods.List(ctx, api.Labelled(cluster.Key))
	if err != nil {
		return err
	}
	ready := slices.DeleteFunc(pods, func(p api.Pod) bool { return !p.Status.Ready || p.Terminating() })

	outdated := slices.IndexFunc(ready, func(p api.Pod) bool { return !r.memory.equal(p.Spec.Memory, cluster.Spec.Memory) })
	if outdated >= 0 && len(ready) >= cluster.Spec.Replicas { // a Pod's resources cannot be edited
		pod := ready[outdated]
		ctx.Remark(record.Troubled, func() string {
			return fmt.Sprintf("replaces %s, whose memory is %s where the spec says %s", pod.Name, pod.Spec.Memory, cluster.Spec.Memory)
		})
		if err := r.pods.Delete(ctx, pod.Key); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}

	status := cluster.Status
	status.ReadyReplicas = len(ready)
	if status == cluster.Status {
		return nil
	}
	return r.clusters.PatchStatus(ctx, cluster, status)
}

// comparison decides whether a Pod's memory matches the spec's.
type comparison interface {
	equal(a, b api.Quantity) bool
}

// byAmount treats 1024Mi and 1Gi as equal.
type byAmount struct{}

func (byAmount) equal(a, b api.Quantity) bool { return a.Canonical() == b.Canonical() }
