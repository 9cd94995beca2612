package rollout

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Pod is what decides how soon one is deleted.
type Pod struct {
	UID kube.UID
	// Node is empty until it has one.
	Node           string
	Pending, Ready bool
	Restarts       int
	// ReadySince counts only if it is ready.
	Created, ReadySince sim.Time
}

// DeletionOrder returns a set's Pods, those that will be missed least first. Related are the Pods of all the Deployment's sets.
func DeletionOrder[T any](now sim.Time, pods, related []T, view func(T) Pod) []T {
	onNode := map[string]int{}
	for _, pod := range related {
		onNode[view(pod).Node]++
	}
	// Ages within one power of two count as the same, and the UID decides.
	younger := func(a, b Pod, sinceA, sinceB sim.Time) int {
		if sinceA == sinceB {
			return 0
		}
		return cmp.Or(cmp.Compare(bits.Len64(uint64(now-sinceA)), bits.Len64(uint64(now-sinceB))), cmp.Compare(a.UID, b.UID))
	}
	return slices.SortedStableFunc(slices.Values(pods), func(x, y T) int {
		a, b := view(x), view(y)
		var readyFor int
		if a.Ready && b.Ready {
			readyFor = younger(a, b, a.ReadySince, b.ReadySince)
		}
		return cmp.Or(
			firstIf(a.Node == "", b.Node == ""),
			firstIf(a.Pending, b.Pending),
			firstIf(!a.Ready, !b.Ready),
			cmp.Compare(onNode[b.Node], onNode[a.Node]),
			readyFor,
			cmp.Compare(b.Restarts, a.Restarts),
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
