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
	ledgers  ledgerStore
	job      job
	cleanup  cleanup
	checks   checkSchedule
	retry    retry
}

// job is what a controller does in the cloud for one cluster.
type job interface {
	// converge does the job, or the next part of it.
	converge(*reconciliation) error
}

func (r *reconciler) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	rec := newReconciliation(ctx, cluster, r.ledgers)
	if cluster.Terminating() {
		if err := r.cleanup.finalize(rec); err != nil {
			return r.report(rec, mustRetry{err})
		}
		return manager.Result{}, nil
	}
	// The finalizer is added before the first call to the cloud. Otherwise a deletion in between
	// would remove the cluster, and nothing would clean up its resource.
	if err := r.cleanup.prepare(rec); err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	next, skip := r.checks.skip(rec)
	if skip {
		return manager.Result{RequeueAfter: next}, nil
	}
	return r.report(rec, r.job.converge(rec))
}

// report saves the outcome of a reconcile as a condition, and decides when to requeue.
func (r *reconciler) report(rec *reconciliation, failure error) (manager.Result, error) {
	condition, result, err := r.retry.classify(failure)
	if failure == nil {
		result.RequeueAfter = r.checks.checked(rec)
	}
	rec.ledger.ObservedGeneration, rec.ledger.Condition = rec.cluster.Generation, condition
	unsaved := rec.save()
	if kube.IgnoreNotFound(unsaved) != nil {
		return manager.Result{}, unsaved
	}
	return result, err
}
