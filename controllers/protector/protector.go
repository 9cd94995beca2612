package protector

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// protector keeps a finalizer on each protected cluster, until the cluster is deleted.
type protector struct {
	clusters  api.ClusterClient
	finalizer string
	writer    writer
}

// writer stores the changes from one copy of a cluster to another.
type writer interface {
	write(ctx *client.Context, before, after api.Cluster) error
}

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
	// A Conflict only means that the copy is out of date. Returning it queues a reconcile that
	// reads again.
	return manager.Result{}, kube.IgnoreNotFound(r.writer.write(ctx, cluster, edited))
}

// update sends the whole object, with the resourceVersion that was read.
type update struct{ clusters api.ClusterClient }

func (w update) write(ctx *client.Context, _, after api.Cluster) error {
	_, err := w.clusters.Update(ctx, after)
	return err
}

// lockedPatch sends only the changes, with the resourceVersion that was read.
type lockedPatch struct{ clusters api.ClusterClient }

func (w lockedPatch) write(ctx *client.Context, before, after api.Cluster) error {
	_, err := w.clusters.Merge(ctx, before, after, client.OptimisticLock)
	return err
}
