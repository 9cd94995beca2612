package reporter

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// writesOwnSpec is a mistake: it keeps observedGeneration in the spec, which belongs to the
// user. Writing the spec raises the generation, so the value is out of date again at once. No
// predicate can tell that write from a user's edit.
type writesOwnSpec struct{ *reporter }

func (r writesOwnSpec) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	err = r.converge(ctx, cluster)
	if err != nil {
		return manager.Result{}, err
	}
	if cluster.Spec.Applied == cluster.Generation {
		return manager.Result{}, nil
	}
	spec := cluster.Spec
	spec.Applied = cluster.Generation
	return manager.Result{}, r.clusters.Patch(ctx, cluster, spec)
}
