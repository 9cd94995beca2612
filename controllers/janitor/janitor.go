package janitor

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

const finalizer = "cleanup-volumes"

type janitor struct {
	clusters api.ClusterClient
	claims   api.ClaimClient
	delete   func(*client.Context, api.Cluster, api.Claim) error
}

func (r *janitor) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	switch {
	case err != nil || cluster.HasFinalizer(finalizer) != cluster.Terminating():
		return manager.Result{}, kube.IgnoreNotFound(err)
	case !cluster.Terminating():
		cluster.AddFinalizer(finalizer)
	default:
		if err = r.cleanUp(ctx, cluster); err != nil {
			return manager.Result{}, err
		}
		cluster.RemoveFinalizer(finalizer)
	}
	_, err = r.clusters.Update(ctx, cluster)
	return manager.Result{}, kube.IgnoreNotFound(err)
}

func (r *janitor) cleanUp(ctx *client.Context, cluster api.Cluster) error {
	claims, err := r.claims.List(ctx, api.Labelled(cluster.Key))
	for _, claim := range claims {
		if !claim.Terminating() {
			err = errors.Join(err, kube.IgnoreNotFound(r.delete(ctx, cluster, claim)))
		}
	}
	return err
}

// deleteByUID deletes the very claim that was read. That is not enough alone: each kind
// has its own cache, and that of claims may already show the next cluster's.
func (r *janitor) deleteByUID(ctx *client.Context, cluster api.Cluster, claim api.Claim) error {
	if claim.Controller().UID != cluster.UID {
		return nil
	}
	err := r.claims.DeleteWith(ctx, claim.Key, kube.DeleteOptions{UID: claim.UID})
	if errors.Is(err, kube.ErrConflict) { // the name is another's, so this one is gone
		ctx.RemarkSafeguard(record.Left, func() string { return "leaves " + claim.Name + " alone, as its UID shows that it is another cluster's" })
		return nil
	}
	return err
}
