package reporter

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// writesTimestamp is a mistake: it writes the time of each reconcile in the status. The time is
// always different, so every reconcile changes the status, and that change triggers the next.
type writesTimestamp struct{ *reporter }

func (r writesTimestamp) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	err = r.converge(ctx, cluster)
	if err != nil {
		return manager.Result{}, err
	}
	status := cluster.Status
	status.CheckedAt = record.Time(max(ctx.Now(), 1)) // zero means never
	return manager.Result{}, r.clusters.PatchStatus(ctx, cluster, status)
}
