package chart

import (
	"cmp"
	"math"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// extent is the values from one to another. It is empty if low is above high.
type extent struct{ low, high float64 }

var nothing = extent{math.Inf(1), math.Inf(-1)}

func extentOf(s record.Series, end record.Time) extent {
	low, high := s.Range(0, end)
	return extent{low, high}
}

func (e extent) with(f extent) extent { return extent{min(e.low, f.low), max(e.high, f.high)} }

func (e extent) has(v float64) bool { return v >= e.low && v <= e.high }

func (e extent) size() float64 { return e.high - e.low }

// fitCurve settles the scale of a curve, and the width of its labels.
func (c *Chart) fitCurve(until record.Time) {
	asked := nothing
	for i := range c.run.Lanes {
		output, setpoint := c.series(&c.run.Lanes[i])
		asked = asked.with(extentOf(output[:1], 0))
		if setpoint != nil {
			asked = asked.with(extentOf(setpoint, min(until, c.run.Lanes[i].End)))
		}
	}
	if c.run.IsAnalog(c.run.Output) {
		c.clip(asked, until)
		c.band = analysis.SettlingBand * analysis.Scale(asked.size(), asked.high)
	} else if c.unit.IsCount() && !c.followsDemand() {
		c.band = 0.5
	}
	// A lane just past the furthest setpoint needs a dot beyond it.
	room := (c.highest - c.least) / float64(c.topDot()-2)
	if c.band > 0 && c.highest >= asked.high+c.band {
		c.highest = max(c.highest, asked.high+room)
	}
	if c.band > 0 && c.least <= asked.low-c.band {
		c.least = min(c.least, asked.low-room)
	}
	c.labelWidth = 0
	for i := range c.run.Lanes {
		output, setpoint := c.series(&c.run.Lanes[i])
		for _, label := range c.curveLabels(output, setpoint, min(until, c.run.Lanes[i].End)) {
			c.labelWidth = max(c.labelWidth, term.Width(label))
		}
	}
}

// clip narrows the scale to the lanes that stay within bounds, and a little more:
// drawn whole, one that diverges would flatten the rest, and its own beginning.
func (c *Chart) clip(asked extent, until record.Time) {
	const wildAlone = 20 // steps, up to which lanes that are all wild are drawn whole
	low, high := c.observedRange(until)
	tame, someTame := asked.with(extent{low, high}), false
	for i := range c.run.Lanes {
		if l := &c.run.Lanes[i]; !c.isWild(l, until) {
			tame, someTame = tame.with(extentOf(c.run.Series(l, c.run.Output), min(until, l.End))), true
		}
	}
	margin := tame.size() / 3
	if !someTame || margin == 0 {
		margin = 3 * analysis.Scale(tame.size(), tame.high)
		if c.highest-c.least < wildAlone*analysis.Scale(tame.size(), tame.high) {
			return
		}
	}
	least, highest := max(c.least, tame.low-margin), min(c.highest, tame.high+margin)
	c.least, c.highest, c.clipped = least, highest, least > c.least || highest < c.highest
}

// isWild reports whether a lane has strayed by many times its step, or is
// unstable. It goes by how the lane ends only if the chart goes that far.
func (c *Chart) isWild(l *record.Lane, until record.Time) bool {
	const many = 10
	end, signal := min(until, l.End), c.run.Controlled()
	went, step := extentOf(c.run.Series(l, signal), end), extentOf(c.run.Series(l, c.run.Setpoint(signal)), end).with(extent{}).size()
	return went.size() > many*cmp.Or(step, record.Diverged/1e6) || until >= l.End && l.Motion != nil && l.Motion.Unstable()
}
