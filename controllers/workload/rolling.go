package workload

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// roll takes one step: it grows the new set as far as the surge allows or, if
// that is not at all, shrinks the old ones as far as the ready Pods allow.
func (r *deployments) roll(ctx *client.Context, cluster api.Cluster, sets family) (family, error) {
	sets, err := r.ensureNew(ctx, cluster, sets)
	if err != nil {
		return nil, err
	}
	fresh := sets.of(cluster.Spec.Image)
	if size := r.room(cluster, sets, *fresh); size != fresh.Spec.Replicas {
		return sets, r.resize(ctx, cluster, fresh, size)
	}
	return sets, r.shrinkOld(ctx, cluster, sets, fresh)
}

// ensureNew sees that the cluster's image has a set, with the highest revision.
func (r *deployments) ensureNew(ctx *client.Context, cluster api.Cluster, sets family) (_ family, err error) {
	fresh, last := sets.of(cluster.Spec.Image), sets.lastRevision()
	switch {
	case fresh == nil:
		rs := api.NewReplicaSet(cluster, last+1)
		r.Size(&rs, r.room(cluster, sets, rs), cluster.Spec.Replicas)
		ctx.Remark("rescaled", func() string {
			return fmt.Sprintf("starts %s at %d, as revision %d", rs.Name, rs.Spec.Replicas, last+1)
		})
		rs, err = r.sets.Creating(ctx, rs)
		sets = append(sets, rs)
	case api.Revision.Of(*fresh) < last: // a rollback
		api.Revision.Set(fresh, last+1)
		*fresh, err = r.sets.Update(ctx, *fresh)
	}
	return sets, err
}

// room returns the size that the new set may have now.
func (r *deployments) room(cluster api.Cluster, sets family, fresh api.ReplicaSet) int {
	surge, _ := r.Bounds(cluster.Spec.Replicas)
	asked, _, _ := sets.totals()
	return min(fresh.Spec.Replicas+max(cluster.Spec.Replicas+surge-asked, 0), cluster.Spec.Replicas)
}

func (r *deployments) shrinkOld(ctx *client.Context, cluster api.Cluster, sets family, fresh *api.ReplicaSet) error {
	_, unavailable := r.Bounds(cluster.Spec.Replicas)
	floor := cluster.Spec.Replicas - unavailable
	asked, _, ready := sets.totals()
	// New Pods that are not ready earn nothing. This is what stalls a bad image.
	spare := asked - floor - (fresh.Spec.Replicas - fresh.Status.Ready)
	// A set that has been shrunk may yet report the Pods that it is deleting. Spending
	// those a second time would break the floor.
	if spare <= 0 || slices.ContainsFunc(sets, func(rs api.ReplicaSet) bool { return rs.Status.Ready > rs.Spec.Replicas }) {
		return nil
	}
	// Old Pods that are not ready go first, or a broken revision would block its own cure.
	if err := r.shed(ctx, cluster, sets, spare, func(rs api.ReplicaSet) int { return rs.Spec.Replicas - rs.Status.Ready }); err != nil {
		return err
	}
	return r.shed(ctx, cluster, sets, ready-floor, func(rs api.ReplicaSet) int { return rs.Spec.Replicas })
}

// shed takes up to n Pods from the old sets, oldest first, and from each at most what it can give.
func (r *deployments) shed(ctx *client.Context, cluster api.Cluster, sets family, n int, canGive func(api.ReplicaSet) int) error {
	for i := range sets {
		rs := &sets[i]
		if take := min(n, canGive(*rs)); take > 0 && rs.Spec.Image != cluster.Spec.Image {
			if err := r.resize(ctx, cluster, rs, rs.Spec.Replicas-take); err != nil {
				return err
			}
			n -= take
		}
	}
	return nil
}
