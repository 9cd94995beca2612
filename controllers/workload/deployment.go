package workload

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// deployments never touches a Pod, and keeps no note of how far a rollout has
// got. Each pass looks at the ReplicaSets, and takes the one step that the bounds
// allow. So a rollback is only a rollout to an image that already has a set.
type deployments struct {
	api.Strategy
	history  int
	clusters api.ClusterClient
	sets     api.ReplicaSetClient
}

func (r *deployments) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	sets, err := r.claim(ctx, cluster)
	if err != nil {
		return manager.Result{}, err
	}
	step := r.roll
	if slices.ContainsFunc(sets, func(rs api.ReplicaSet) bool {
		return rs.Spec.Replicas > 0 && api.SizedFor.Of(rs) != cluster.Spec.Replicas
	}) {
		step = r.rescale
	}
	if sets, err = step(ctx, cluster, sets); err != nil {
		return manager.Result{}, err
	}
	return r.report(ctx, cluster, sets)
}

// claim returns the cluster's sets, oldest first, and adopts those that an
// earlier cluster of its name has orphaned.
func (r *deployments) claim(ctx *client.Context, cluster api.Cluster) (family, error) {
	sets, err := r.sets.List(ctx, api.Labelled(cluster.Key))
	for i := 0; i < len(sets) && err == nil; i++ {
		if rs := sets[i]; len(rs.Owners) == 0 && !rs.Terminating() {
			rs.Owners = api.Clusters.Owning(cluster)
			sets[i], err = r.sets.Update(ctx, rs)
		}
	}
	return slices.DeleteFunc(sets, func(rs api.ReplicaSet) bool { return rs.Controller().UID != cluster.UID }), err
}

// resize is an update and no patch: a size that was worked out from a stale set
// could break the bounds, so it must be a Conflict.
func (r *deployments) resize(ctx *client.Context, cluster api.Cluster, rs *api.ReplicaSet, size int) (err error) {
	if size == rs.Spec.Replicas && api.SizedFor.Of(*rs) == cluster.Spec.Replicas {
		return nil
	}
	if size != rs.Spec.Replicas {
		ctx.Remark("rescaled", func() string { return fmt.Sprintf("scales %s from %d to %d", rs.Name, rs.Spec.Replicas, size) })
	}
	r.Size(rs, size, cluster.Spec.Replicas)
	*rs, err = r.sets.Update(ctx, *rs)
	return err
}

// family is a cluster's ReplicaSets, oldest first.
type family []api.ReplicaSet

// of returns the set with an image, or nil.
func (f family) of(image string) *api.ReplicaSet {
	if i := slices.IndexFunc(f, func(rs api.ReplicaSet) bool { return rs.Spec.Image == image }); i >= 0 {
		return &f[i]
	}
	return nil
}

// totals returns the Pods that the sets ask for, and those that they last said exist and are ready.
func (f family) totals() (asked, existing, ready int) {
	for _, rs := range f {
		asked, existing, ready = asked+rs.Spec.Replicas, existing+rs.Status.Replicas, ready+rs.Status.Ready
	}
	return asked, existing, ready
}

// lastRevision returns the highest revision.
func (f family) lastRevision() (last int) {
	for _, rs := range f {
		last = max(last, api.Revision.Of(rs))
	}
	return last
}
