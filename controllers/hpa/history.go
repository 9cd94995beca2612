package hpa

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// history is all that the autoscaler remembers, and a restart forgets.
type history struct{ recommended, changes []mark }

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

func (h *history) scaled(now sim.Time, by int) {
	h.changes = append(since(h.changes, now, longestPeriod), mark{now, by})
}

// countBefore returns what the count was some time ago, had no one else changed it.
func (h *history) countBefore(now sim.Time, ago time.Duration, current int) int {
	for _, change := range since(h.changes, now, ago) {
		current -= change.replicas
	}
	return current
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
