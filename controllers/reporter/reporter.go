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

// reporter replaces the Pods whose memory is not the spec's, one at a time, and
// says in the status how many are ready.
type reporter struct {
	clusters api.ClusterClient
	pods     api.PodClient
	same     func(a, b api.Quantity) bool
	// note is whatever else it writes of a pass.
	note func(*client.Context, api.Cluster) error
}

func (r *reporter) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	pods, err := r.pods.List(ctx, api.Labelled(cluster.Key))
	if err != nil {
		return manager.Result{}, err
	}
	ready := slices.DeleteFunc(pods, func(p api.Pod) bool { return !p.Status.Ready || p.Terminating() })

	outdated := slices.IndexFunc(ready, func(p api.Pod) bool { return !r.same(p.Spec.Memory, cluster.Spec.Memory) })
	if outdated >= 0 && len(ready) >= cluster.Spec.Replicas { // a Pod's resources cannot be edited
		pod := ready[outdated]
		ctx.Remark(record.Troubled, func() string {
			return fmt.Sprintf("replaces %s, whose memory is %s where the spec says %s", pod.Name, pod.Spec.Memory, cluster.Spec.Memory)
		})
		if err := r.pods.Delete(ctx, pod.Key); kube.IgnoreNotFound(err) != nil {
			return manager.Result{}, err
		}
	}

	status := cluster.Status
	status.ReadyReplicas = len(ready)
	if status != cluster.Status {
		if err := r.clusters.PatchStatus(ctx, cluster, status); err != nil {
			return manager.Result{}, err
		}
	}
	return manager.Result{}, r.note(ctx, cluster)
}

func sameAmount(a, b api.Quantity) bool { return a.Canonical() == b.Canonical() }

func noteNothing(*client.Context, api.Cluster) error { return nil }
