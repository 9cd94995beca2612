package workload

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// rescale answers a change of replicas. In the middle of a rollout it is shared
// among the sets by their size: given all to the new one, it would hurry a bad
// image along.
func (r *deployments) rescale(ctx *client.Context, cluster api.Cluster, sets family) (family, error) {
	var active []*api.ReplicaSet
	for i := range sets {
		if sets[i].Spec.Replicas > 0 {
			active = append(active, &sets[i])
		}
	}
	for i, size := range r.shares(cluster.Spec.Replicas, active) {
		if err := r.resize(ctx, cluster, active[i], size); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

// shares sorts the sets, largest first, and returns the size of each.
func (r *deployments) shares(replicas int, active []*api.ReplicaSet) []int {
	sizes := make([]int, len(active))
	if len(active) == 1 || replicas == 0 {
		sizes[0] = replicas
		return sizes
	}
	surge, _ := r.Bounds(replicas)
	left := replicas + surge
	for _, rs := range active {
		left -= rs.Spec.Replicas
	}
	if left > 0 { // of two the same size, the newer grows first and the older shrinks first
		slices.Reverse(active)
	}
	slices.SortStableFunc(active, func(a, b *api.ReplicaSet) int { return cmp.Compare(b.Spec.Replicas, a.Spec.Replicas) })
	for i, rs := range active {
		size := rs.Spec.Replicas
		change := int(math.Round(float64(size*(replicas+surge))/float64(max(api.Ceiling.Of(*rs), 1)))) - size
		switch {
		case left > 0:
			change = min(change, left)
		case left < 0:
			change = max(change, left)
		default:
			change = 0
		}
		sizes[i], left = size+change, left-change
	}
	sizes[0] = max(sizes[0]+left, 0)
	return sizes
}
