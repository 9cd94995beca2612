package hpa

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// history is everything that the autoscaler remembers. A restart loses it.
type history struct {
	recommended []sample
	// ups and downs are the changes that the autoscaler made in each direction, unordered.
	ups, downs scaleEvents
}

type sample struct {
	at       sim.Time
	replicas int
}

// longestPeriod is the most that a policy may look back.
const longestPeriod = 1800 * time.Second

// since returns the samples that are younger than age.
func since(samples []sample, now sim.Time, age time.Duration) []sample {
	i := slices.IndexFunc(samples, func(m sample) bool { return m.at > now-age })
	if i < 0 {
		return nil
	}
	return samples[i:]
}

// scaleEvents are changes of the replica count. A scale-down is negative.
type scaleEvents []sample

// store adds a change. As Kubernetes' storeScaleEvent does, it overwrites the last change that
// is at least keep old. keep is the longest period of this direction's policies, so a longer
// policy of the other direction can lose a change that it should still count.
func (e *scaleEvents) store(change sample, keep time.Duration) {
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

// recordScale records a change of the count, for the rate policies.
func (d *Design) recordScale(h *history, now sim.Time, by int) {
	if by > 0 {
		h.ups.store(sample{now, by}, d.up.longestPeriod(defaultUp))
	} else {
		h.downs.store(sample{now, by}, d.down.longestPeriod(defaultDown))
	}
}

// countBefore returns the replica count at an earlier time, computed from the stored changes.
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
	h.recommended = append(since(h.recommended, now, max(up, down)), sample{now, recommended})
	if !d.hasBehavior {
		return highest // even if that is above both the count and the recommendation
	}
	return min(max(current, lowest), highest)
}
