package controllers

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// failOnNotFound is a mistake: it is the level reconciler without kube.IgnoreNotFound. A key
// stays in the queue after its object is deleted, so the last reconcile of every cluster finds
// nothing. Returned as an error, that is retried forever at the longest backoff, and counts
// toward the error rate.
type failOnNotFound struct{ *level }

func (r failOnNotFound) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil {
		return manager.Result{}, err // the mistake
	}
	return manager.Result{RequeueAfter: r.requeueAfter}, r.converge(ctx, cluster)
}
