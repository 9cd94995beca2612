package workload

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
)

// victims returns a set's Pods, those that will be missed least first. Related
// are the Pods of all the cluster's sets.
func victims(now sim.Time, pods, related []api.Pod) []api.Pod {
	crowd := map[string]int{}
	for _, pod := range related {
		crowd[pod.Spec.Node]++
	}
	// Ages within one power of two count as the same, and the UID decides.
	younger := func(a, b api.Pod, sinceA, sinceB sim.Time) int {
		if sinceA == sinceB {
			return 0
		}
		return cmp.Or(cmp.Compare(bits.Len64(uint64(now-sinceA)), bits.Len64(uint64(now-sinceB))), cmp.Compare(a.UID, b.UID))
	}
	return slices.SortedStableFunc(slices.Values(pods), func(a, b api.Pod) int {
		var readyFor int
		if a.Status.Ready && b.Status.Ready {
			readyFor = younger(a, b, sim.Time(a.Status.Since), sim.Time(b.Status.Since))
		}
		return cmp.Or(
			firstIf(a.Spec.Node == "", b.Spec.Node == ""),
			firstIf(api.Pending(a), api.Pending(b)),
			firstIf(!a.Status.Ready, !b.Status.Ready),
			cmp.Compare(crowd[b.Spec.Node], crowd[a.Spec.Node]),
			readyFor,
			cmp.Compare(b.Status.Restarts, a.Status.Restarts),
			younger(a, b, a.Created, b.Created),
		)
	})
}

func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return +1
	}
}
