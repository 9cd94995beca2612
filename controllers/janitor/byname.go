package janitor

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// byName is a mistake: it is the janitor with a plain Delete. That removes whichever claim has
// the name when the call arrives, which may not be the claim that was read.
type byName janitor

func (r *byName) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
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

func (r *byName) cleanUp(ctx *client.Context, cluster api.Cluster) error {
	claims, err := r.claims.List(ctx, api.Labelled(cluster.Key))
	for _, claim := range claims {
		if !claim.Terminating() {
			err = errors.Join(err, kube.IgnoreNotFound(r.claims.Delete(ctx, claim.Key))) // the mistake
		}
	}
	return err
}
