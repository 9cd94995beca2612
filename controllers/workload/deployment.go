package workload

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// deployments is the Deployment controller. It never touches a Pod, and does not remember how
// far a rollout has got. Each reconcile reads the ReplicaSets, and takes the one step that the
// bounds allow. So a rollback is just a rollout to an image that already has a ReplicaSet.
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
	var steps []rollout.Resize
	if d := r.view(cluster, sets); d.Rescaled() {
		steps = d.Scale()
	} else {
		sets, err = r.ensureNew(ctx, cluster, sets)
		if err != nil {
			return manager.Result{}, err
		}
		steps = r.view(cluster, sets).Roll()
	}
	for _, step := range steps {
		if err := r.resize(ctx, cluster, &sets[step.Set], step.Size); err != nil {
			return manager.Result{}, err
		}
	}
	return r.report(ctx, cluster, sets)
}

// claim returns the cluster's ReplicaSets, oldest first. It adopts any that an earlier cluster
// with the same name has orphaned.
func (r *deployments) claim(ctx *client.Context, cluster api.Cluster) ([]api.ReplicaSet, error) {
	sets, err := r.sets.List(ctx, api.Labelled(cluster.Key))
	for i := 0; i < len(sets) && err == nil; i++ {
		if rs := sets[i]; len(rs.Owners) == 0 && !rs.Terminating() {
			rs.Owners = api.Clusters.Owning(cluster)
			sets[i], err = r.sets.Update(ctx, rs)
		}
	}
	return slices.DeleteFunc(sets, func(rs api.ReplicaSet) bool { return rs.Controller().UID != cluster.UID }), err
}

func (r *deployments) view(cluster api.Cluster, sets []api.ReplicaSet) rollout.Deployment {
	d := rollout.Deployment{Replicas: cluster.Spec.Replicas, Sets: make([]rollout.Set, len(sets))}
	d.Surge, d.Unavailable = r.Bounds(d.Replicas)
	for i, rs := range sets {
		d.Sets[i] = rollout.Set{
			Replicas: rs.Spec.Replicas, Available: rs.Status.Ready, New: rs.Spec.Image == cluster.Spec.Image,
			SizedFor: api.SizedFor.Of(rs), Ceiling: api.Ceiling.Of(rs),
		}
	}
	return d
}

// ensureNew makes sure that the cluster's image has a set, with the highest revision.
func (r *deployments) ensureNew(ctx *client.Context, cluster api.Cluster, sets []api.ReplicaSet) (_ []api.ReplicaSet, err error) {
	var last int
	for _, rs := range sets {
		last = max(last, api.Revision.Of(rs))
	}
	switch current := withImage(sets, cluster.Spec.Image); {
	case current == nil:
		rs := api.NewReplicaSet(cluster, last+1)
		r.Size(&rs, r.view(cluster, sets).NewSize(0), cluster.Spec.Replicas)
		ctx.Remark("rescaled", func() string {
			return fmt.Sprintf("starts %s at %d, as revision %d", rs.Name, rs.Spec.Replicas, last+1)
		})
		rs, err = r.sets.CreateAndGet(ctx, rs)
		sets = append(sets, rs)
	case api.Revision.Of(*current) < last: // a rollback
		api.Revision.Set(current, last+1)
		*current, err = r.sets.Update(ctx, *current)
	}
	return sets, err
}

// resize uses an update, not a patch. A size computed from a stale ReplicaSet could break the
// bounds, so the write must fail with a Conflict.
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

// withImage returns the ReplicaSet that has an image, or nil.
func withImage(sets []api.ReplicaSet, image string) *api.ReplicaSet {
	if i := slices.IndexFunc(sets, func(rs api.ReplicaSet) bool { return rs.Spec.Image == image }); i >= 0 {
		return &sets[i]
	}
	return nil
}
