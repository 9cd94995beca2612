package chart

import (
	"cmp"
	"math"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// extent is a range of values. It is empty if low is above high.
type extent struct{ low, high float64 }

var emptyExtent = extent{math.Inf(1), math.Inf(-1)}

func extentOf(s record.Series, end record.Time) extent {
	low, high := s.Range(0, end)
	return extent{low, high}
}

func (e extent) with(f extent) extent { return extent{min(e.low, f.low), max(e.high, f.high)} }

func (e extent) has(v float64) bool { return v >= e.low && v <= e.high }

func (e extent) size() float64 { return e.high - e.low }

// fitCurve chooses the scale of a curve, and the width of its labels.
func (c *Chart) fitCurve(until record.Time) {
	requested := emptyExtent
	for i := range c.run.Lanes {
		output, setpoint := c.series(&c.run.Lanes[i])
		requested = requested.with(extentOf(output[:1], 0))
		if setpoint != nil {
			requested = requested.with(extentOf(setpoint, min(until, c.run.Lanes[i].End)))
		}
	}
	if c.run.IsAnalog(c.run.Output) {
		c.clip(requested, until)
		c.band = analysis.SettlingBand * analysis.Scale(requested.size(), requested.high)
	} else if c.unit.IsCount() && !c.followsDemand() {
		c.band = 0.5
	}
	// A lane just past the furthest setpoint needs a dot beyond it.
	room := (c.highest - c.least) / float64(c.topDot()-2)
	if c.band > 0 && c.highest >= requested.high+c.band {
		c.highest = max(c.highest, requested.high+room)
	}
	if c.band > 0 && c.least <= requested.low-c.band {
		c.least = min(c.least, requested.low-room)
	}
	c.labelWidth = 0
	for i := range c.run.Lanes {
		output, setpoint := c.series(&c.run.Lanes[i])
		for _, label := range c.curveLabels(output, setpoint, min(until, c.run.Lanes[i].End)) {
			c.labelWidth = max(c.labelWidth, term.Width(label))
		}
	}
}

// clip narrows the scale to the stable lanes, plus a margin. A diverging lane drawn in full would flatten the other
// lanes and its own beginning.
func (c *Chart) clip(requested extent, until record.Time) {
	const maxUnclippedSteps = 20 // in setpoint steps; if every lane diverges by less than this, nothing is clipped
	low, high := c.observedRange(until)
	stable, someStable := requested.with(extent{low, high}), false
	for i := range c.run.Lanes {
		if l := &c.run.Lanes[i]; !c.diverges(l, until) {
			stable, someStable = stable.with(extentOf(c.run.Series(l, c.run.Output), min(until, l.End))), true
		}
	}
	margin := stable.size() / 3
	if !someStable || margin == 0 {
		margin = 3 * analysis.Scale(stable.size(), stable.high)
		if c.highest-c.least < maxUnclippedSteps*analysis.Scale(stable.size(), stable.high) {
			return
		}
	}
	least, highest := max(c.least, stable.low-margin), min(c.highest, stable.high+margin)
	c.least, c.highest, c.clipped = least, highest, least > c.least || highest < c.highest
}

// diverges reports whether a lane has moved by many times its setpoint step, or is unstable. The lane's final
// stability counts only if the chart reaches the lane's end.
func (c *Chart) diverges(l *record.Lane, until record.Time) bool {
	const many = 10
	end, signal := min(until, l.End), c.run.Controlled()
	went, step := extentOf(c.run.Series(l, signal), end), extentOf(c.run.Series(l, c.run.Setpoint(signal)), end).with(extent{}).size()
	return went.size() > many*cmp.Or(step, record.Diverged/1e6) || until >= l.End && l.Motion != nil && l.Motion.Unstable()
}
