package postgres

import (
	"math"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// maxTracker tracks which of many linearly changing values is the largest. It is a kinetic tournament: each match
// knows when its loser will overtake its winner. Changing a value takes O(log n), and no work is done between
// changes.
type maxTracker struct {
	lines []record.Point
	// matches[1] is the final, and the players of matches[i] won 2i and 2i+1. The last
	// len(lines) of them stand for the lines themselves.
	matches []match
}

type match struct {
	winner int
	// until is when this match, or one below it, must be played again.
	until sim.Time
}

func newMaxTracker(n int) maxTracker {
	h := maxTracker{make([]record.Point, n), make([]match, 2*n)}
	for i := range n {
		h.matches[n+i] = match{i, sim.Never}
	}
	for i := n - 1; i > 0; i-- {
		h.play(i, 0)
	}
	return h
}

func (h *maxTracker) Set(i int, line record.Point, now sim.Time) {
	if h.lines[i] == line {
		return
	}
	h.lines[i] = line
	for at := (len(h.lines) + i) / 2; at > 0; at /= 2 {
		h.play(at, now)
	}
}

// top returns the index of the line that is highest now, and the earliest time at which that can change.
func (h *maxTracker) top(now sim.Time) (i int, until sim.Time) {
	h.replay(1, now)
	return h.matches[1].winner, h.matches[1].until
}

func (h *maxTracker) replay(at int, now sim.Time) {
	if h.matches[at].until <= now {
		h.replay(2*at, now)
		h.replay(2*at+1, now)
		h.play(at, now)
	}
}

func (h *maxTracker) play(at int, now sim.Time) {
	const tie = 1e-6
	a, b := h.matches[2*at], h.matches[2*at+1]
	lead := h.lines[a.winner].Extend(record.Time(now)) - h.lines[b.winner].Extend(record.Time(now))
	whenGapCloses := h.lines[b.winner].Slope - h.lines[a.winner].Slope
	if lead < -tie || lead <= tie && whenGapCloses > 0 {
		a, b, lead, whenGapCloses = b, a, -lead, -whenGapCloses
	}
	a.until = min(a.until, b.until)
	if ns := math.Ceil(lead / whenGapCloses * 1e9); whenGapCloses > 0 && ns < float64(sim.MaxDuration) {
		a.until = min(a.until, now+sim.Time(max(ns, 1)))
	}
	h.matches[at] = a
}
