package hpa

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// history is all that the autoscaler remembers, and a restart forgets.
type history struct {
	recommended []mark
	// ups and downs are the changes that it made in each direction, in no order.
	ups, downs scaleEvents
}

type mark struct {
	at       sim.Time
	replicas int
}

// longestPeriod is the most that a policy may look back.
const longestPeriod = 1800 * time.Second

// since returns the marks that are less than some age.
func since(marks []mark, now sim.Time, age time.Duration) []mark {
	i := slices.IndexFunc(marks, func(m mark) bool { return m.at > now-age })
	if i < 0 {
		return nil
	}
	return marks[i:]
}

// scaleEvents are changes of the count. Those of a scale-down are negative.
type scaleEvents []mark

// store adds a change, in the place of the last one that is at least keep old, as
// Kubernetes' storeScaleEvent does. Keep is the longest period of this direction's
// policies, so a longer policy of the other direction can lose a change that it still counts.
func (e *scaleEvents) store(change mark, keep time.Duration) {
	for i, old := range slices.Backward(*e) {
		if old.at <= change.at-keep {
			(*e)[i] = change
			return
		}
	}
	*e = append(*e, change)
}

// sumAfter returns the total of the changes made after a time.
func (e scaleEvents) sumAfter(cutoff sim.Time) (sum int) {
	for _, change := range e {
		if change.at > cutoff {
			sum += change.replicas
		}
	}
	return sum
}

// scaled notes a change of the count, for the rate policies.
func (d *Design) scaled(h *history, now sim.Time, by int) {
	if by > 0 {
		h.ups.store(mark{now, by}, d.up.longestPeriod(usualUp))
	} else {
		h.downs.store(mark{now, by}, d.down.longestPeriod(usualDown))
	}
}

// countBefore returns the count of some time ago, going by the changes that are still stored.
func (h *history) countBefore(now sim.Time, ago time.Duration, current int) int {
	return current - h.ups.sumAfter(now-ago) - h.downs.sumAfter(now-ago)
}

// stabilize moves only as far as every recent recommendation agrees.
func (d *Design) stabilize(h *history, now sim.Time, current, recommended int) int {
	up, down := d.up.windowOr(0), d.down.windowOr(d.window)
	lowest, highest := recommended, recommended
	for _, m := range since(h.recommended, now, up) {
		lowest = min(lowest, m.replicas)
	}
	for _, m := range since(h.recommended, now, down) {
		highest = max(highest, m.replicas)
	}
	h.recommended = append(since(h.recommended, now, max(up, down)), mark{now, recommended})
	if !d.behaves {
		return highest // even if that is above both the count and the recommendation
	}
	return min(max(current, lowest), highest)
}
