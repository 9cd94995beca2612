package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// reconciler runs a job in the cloud for each cluster.
type reconciler struct {
	clusters api.ClusterClient
	journal  journal
	// converge does the job, or the next part of it.
	converge func(*pass) error
	cleanup  cleanup
	pace     pace
	retry    retry
}

func (r *reconciler) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	p := newPass(ctx, cluster, r.journal)
	if cluster.Terminating() {
		if err := r.cleanup.finalize(p); err != nil {
			return r.report(p, mustRetry{err})
		}
		return manager.Result{}, nil
	}
	// This comes before the first call to the cloud, or a deletion in between would
	// leave the resource with no cluster to clean up after.
	if err := r.cleanup.prepare(p); err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	if next, skip := r.pace.skip(p); skip {
		return manager.Result{RequeueAfter: next}, nil
	}
	return r.report(p, r.converge(p))
}

// report turns how a pass went into its condition, and says when to look again.
func (r *reconciler) report(p *pass, failure error) (manager.Result, error) {
	condition, result, err := r.retry.judge(failure)
	if failure == nil {
		result.RequeueAfter = r.pace.checked(p)
	}
	p.ledger.ObservedGeneration, p.ledger.Condition = p.cluster.Generation, condition
	if unsaved := p.save(); kube.IgnoreNotFound(unsaved) != nil {
		return manager.Result{}, unsaved
	}
	return result, err
}
