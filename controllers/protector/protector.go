package protector

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// protector holds a finalizer on each protected cluster, until that is deleted.
type protector struct {
	clusters  api.ClusterClient
	finalizer string
	write     writer
}

// writer stores the changes from one copy of a cluster to another.
type writer func(ctx *client.Context, before, after api.Cluster) error

func (r *protector) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	edited := cluster
	switch wanted := cluster.Spec.Protected && !cluster.Terminating(); {
	case wanted == cluster.HasFinalizer(r.finalizer):
		return manager.Result{}, nil
	case wanted:
		edited.AddFinalizer(r.finalizer)
	default:
		edited.RemoveFinalizer(r.finalizer)
	}
	// A Conflict is no failure, only news. Returning it queues a pass that reads afresh.
	return manager.Result{}, kube.IgnoreNotFound(r.write(ctx, cluster, edited))
}

func (r *protector) update(ctx *client.Context, _, after api.Cluster) error {
	_, err := r.clusters.Update(ctx, after)
	return err
}

func (r *protector) lockedPatch(ctx *client.Context, before, after api.Cluster) error {
	_, err := r.clusters.Merge(ctx, before, after, client.OptimisticLock)
	return err
}
