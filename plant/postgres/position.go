package postgres

import (
	"math"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// line is a position that moves at a rate, in bytes and bytes a second.
type line struct{ pos, rate float64 }

// The conversion keeps a processor from fusing the two operations, which would
// change the last digit from one machine to another.
func (l line) after(seconds float64) float64 { return l.pos + float64(l.rate*seconds) }

func (l line) plus(bytes float64) line { return line{l.pos + bytes, l.rate} }

// epsilon returns the smallest difference at a position that is not a rounding error.
func epsilon(pos float64) float64 { return 1e-3 + float64(math.Abs(pos)*1e-14) }

// boundedPosition is a position that advances as fast as it is allowed to, without passing any of its bounds.
type boundedPosition struct {
	line
	// ahead holds the bounds that were at or ahead of the position when its rate was set.
	ahead []line
}

func (m *boundedPosition) place(pos float64) { m.line, m.ahead = line{pos: pos}, m.ahead[:0] }

// advance moves the position forward, and clamps it to its bounds. Alarms are rounded up to a nanosecond, and in
// that time a fast mover would overshoot the bound.
func (m *boundedPosition) advance(seconds float64) {
	m.pos = m.after(seconds)
	for i := range m.ahead {
		m.ahead[i].pos = m.ahead[i].after(seconds)
		m.pos = min(m.pos, m.ahead[i].pos)
	}
}

// advanceToward sets the rate, which is at most top, and sets the alarm for when the rate must change.
func (m *boundedPosition) advanceToward(a *alarm, top float64, bounds ...line) {
	m.rate, m.ahead = top, m.ahead[:0]
	for _, b := range bounds {
		switch gap := b.pos - m.pos; {
		case gap < -epsilon(m.pos):
			m.rate = 0
			a.whenGapCloses(-gap, b.rate)
			continue
		case gap <= epsilon(m.pos):
			m.pos, m.rate = b.pos, min(m.rate, b.rate)
		}
		m.ahead = append(m.ahead, b)
	}
	for _, b := range m.ahead {
		a.whenGapCloses(b.pos-m.pos, m.rate-b.rate)
	}
}

// alarm collects the earliest future time at which the database must be recomputed.
type alarm struct{ now, next sim.Time }

// due reports whether a time has come, and otherwise sets the alarm for it.
func (a *alarm) due(t sim.Time) bool {
	if t > a.now {
		a.next = min(a.next, t)
	}
	return t <= a.now
}

// dueAfter is like due for the time from+span. It is always false if span is [sim.Never].
func (a *alarm) dueAfter(from sim.Time, span time.Duration) bool {
	return span != sim.Never && a.due(from+span)
}

// tick is like due for the next tick of a periodic clock that starts at first.
func (a *alarm) tick(first sim.Time, period time.Duration) bool {
	return a.due(nextTick(a.now, first, period))
}

func nextTick(now, first sim.Time, period time.Duration) sim.Time {
	return first + (max(now-first, 0)+period-1)/period*period
}

// whenGapCloses sets the alarm for when a gap closes at a speed, if it ever does.
func (a *alarm) whenGapCloses(gap, speed float64) {
	if ns := math.Ceil(gap / speed * 1e9); gap > 0 && speed > 0 && ns < float64(sim.MaxDuration) {
		a.next = min(a.next, a.now+time.Duration(max(ns, 1)))
	}
}

// above reports whether a line is past a level, or at it and rising, and sets
// the alarm for when that changes.
func (a *alarm) above(l line, level, tolerance float64) bool {
	gap := level - l.pos
	if math.Abs(gap) <= tolerance {
		return l.rate > 0
	}
	a.whenGapCloses(gap, l.rate)
	a.whenGapCloses(-gap, -l.rate)
	return gap < 0
}

// highest returns the line with the largest value, and sets the alarm for when another line overtakes it. It
// returns zero if there are no lines.
func (a *alarm) highest(lines []line, tolerance float64) (top line, index int) {
	for i, l := range lines {
		if i == 0 || l.pos > top.pos+tolerance || l.pos >= top.pos-tolerance && l.rate > top.rate {
			top, index = l, i
		}
	}
	for _, l := range lines {
		a.whenGapCloses(top.pos-l.pos, l.rate-top.rate)
	}
	return top, index
}
