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

// janitor adds its finalizer to a live cluster. When the cluster is terminating, it deletes the
// claims and then removes the finalizer.
type janitor struct {
	clusters api.ClusterClient
	claims   api.ClaimClient
}

func (r *janitor) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	switch {
	case err != nil || cluster.HasFinalizer(finalizer) != cluster.Terminating():
		return manager.Result{}, kube.IgnoreNotFound(err)
	case !cluster.Terminating():
		cluster.AddFinalizer(finalizer)
	default:
		err = r.cleanUp(ctx, cluster)
		if err != nil {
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
			err = errors.Join(err, kube.IgnoreNotFound(r.deleteByUID(ctx, cluster, claim)))
		}
	}
	return err
}

// deleteByUID deletes exactly the claim that was read. It checks the claim's owner too,
// because each kind has its own cache, and the cache of claims may already show the next
// cluster's claims.
func (r *janitor) deleteByUID(ctx *client.Context, cluster api.Cluster, claim api.Claim) error {
	if claim.Controller().UID != cluster.UID {
		return nil
	}
	err := r.claims.DeleteWith(ctx, claim.Key, kube.DeleteOptions{UID: claim.UID})
	if errors.Is(err, kube.ErrConflict) { // another claim has the name now, so this claim is already gone
		ctx.RemarkSafeguard(record.Left, func() string {
			return "leaves " + claim.Name + " alone, because its UID shows that it belongs to another cluster"
		})
		return nil
	}
	return err
}
