package hpa

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// policy allows a change of value Pods, or value percent, in any period of the given seconds.
type policy struct {
	percent        bool
	value, seconds int
}

var (
	defaultUp   = []policy{{false, 4, 15}, {true, 100, 15}}
	defaultDown = []policy{{true, 100, 15}}
)

func (p policy) period() time.Duration { return time.Duration(p.seconds) * time.Second }

func (r *rules) policiesOr(byDefault []policy) []policy {
	if len(r.policies) > 0 {
		return r.policies
	}
	return byDefault
}

func (r *rules) longestPeriod(byDefault []policy) (longest time.Duration) {
	for _, p := range r.policiesOr(byDefault) {
		longest = max(longest, p.period())
	}
	return longest
}

// throttle limits a change of the count to what the rate policies allow now.
func (d *Design) throttle(h *history, now sim.Time, current, wanted int) int {
	switch {
	case !d.hasBehavior:
		return min(wanted, max(2*current, 4))
	case wanted > current:
		return min(wanted, current+d.up.allowance(h, now, current, +1, defaultUp))
	default:
		return max(wanted, current-d.down.allowance(h, now, current, -1, defaultDown))
	}
}

// allowance returns by how many Pods the count may change in a direction.
func (r *rules) allowance(h *history, now sim.Time, current, direction int, byDefault []policy) int {
	if r.selects == disabled {
		return 0
	}
	policies := r.policiesOr(byDefault)
	allowed := make([]int, len(policies))
	for i, p := range policies {
		start := h.countBefore(now, p.period(), current)
		allowed[i] = max(direction*(p.limitFrom(start, direction)-current), 0)
	}
	if r.selects == least {
		return slices.Min(allowed)
	}
	return slices.Max(allowed)
}

// limitFrom returns the furthest count that the policy allows from start. A percentage is
// rounded away from start, or a small count could never change.
func (p policy) limitFrom(start, direction int) int {
	switch {
	case !p.percent:
		return start + direction*p.value
	case direction > 0:
		return int(math.Ceil(float64(start) * (1 + float64(p.value)/100)))
	default:
		return int(float64(start) * (1 - float64(p.value)/100))
	}
}
