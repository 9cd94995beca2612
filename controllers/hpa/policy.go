package hpa

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// policy allows a change of so many Pods, or percent, in any so many seconds.
type policy struct {
	percent        bool
	value, seconds int
}

var (
	usualUp   = []policy{{false, 4, 15}, {true, 100, 15}}
	usualDown = []policy{{true, 100, 15}}
)

func (p policy) period() time.Duration { return time.Duration(p.seconds) * time.Second }

func (r *rules) policiesOr(usual []policy) []policy {
	if len(r.policies) > 0 {
		return r.policies
	}
	return usual
}

func (r *rules) longestPeriod(usual []policy) (longest time.Duration) {
	for _, p := range r.policiesOr(usual) {
		longest = max(longest, p.period())
	}
	return longest
}

// throttle returns as much of a move as is allowed now.
func (d *Design) throttle(h *history, now sim.Time, current, wanted int) int {
	switch {
	case !d.behaves:
		return min(wanted, max(2*current, 4))
	case wanted > current:
		return min(wanted, current+d.up.allowance(h, now, current, +1, usualUp))
	default:
		return max(wanted, current-d.down.allowance(h, now, current, -1, usualDown))
	}
}

// allowance returns by how many Pods the count may go in a direction.
func (r *rules) allowance(h *history, now sim.Time, current, direction int, usual []policy) int {
	if r.selects == disabled {
		return 0
	}
	policies := r.policiesOr(usual)
	allowed := make([]int, len(policies))
	for i, p := range policies {
		start := h.countBefore(now, p.period(), current)
		allowed[i] = max(direction*(p.reach(start, direction)-current), 0)
	}
	if r.selects == least {
		return slices.Min(allowed)
	}
	return slices.Max(allowed)
}

// reach returns how far a policy goes from a count. A percentage is rounded
// away from it, or a small count could never move.
func (p policy) reach(start, direction int) int {
	switch {
	case !p.percent:
		return start + direction*p.value
	case direction > 0:
		return int(math.Ceil(float64(start) * (1 + float64(p.value)/100)))
	default:
		return int(float64(start) * (1 - float64(p.value)/100))
	}
}
