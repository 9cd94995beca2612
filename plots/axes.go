package plots

import (
	"math"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// axisHeight is the room that a time axis and its labels take.
const axisHeight = 52

// tickPitch is the preferred minimum distance between the ticks of a value axis.
const tickPitch = 56

func (f *figure) axisFor(left, right float64) *scene.Axis {
	return &scene.Axis{From: f.From, To: f.To, Left: left, Right: right, Slack: 3}
}

// timeAxis draws an axis along y, with its labels if there is room below.
func (f *figure) timeAxis(a *scene.Axis, y float64, labelled bool) {
	pen, line, st := f.Pen().Named("time"), scene.Stroke(f.faint(0.55), 2), f.plain(bodySize, f.ink.Muted)
	pen.Line(line, scene.Pt(a.Left, y), scene.Pt(a.Right, y))
	taken := math.Inf(-1)
	for _, t := range f.timeTicks(a, st) {
		x, text := a.X(t), f.run.Tick(t)
		pen.Line(line, scene.Pt(x, y), scene.Pt(x, y+8))
		at := scene.Pt(x, y+16+st.Size/2)
		if box := st.BoxAt(text, at, scene.Centre); labelled && box.Left > max(taken+16, 0) && box.Right < f.Scene.Width {
			taken = pen.Text(st, at, scene.Centre, text).Right
		}
	}
}

// timeTicks returns as many round times as have room for their labels.
func (f *figure) timeTicks(a *scene.Axis, st scene.Style) []record.Time {
	spaced := func(width float64) []record.Time {
		return f.run.Ticks(a.From, a.To, int((a.Right-a.Left)/(1.9*width)))
	}
	width := max(st.Measure(f.run.Tick(a.To)), st.Measure("1m30s"))
	if f.run.Start != nil { // a run that ends at 14:05 may have a tick at 14:04:30
		for _, t := range spaced(width) {
			width = max(width, 0.8*st.Measure(f.run.Tick(t)))
		}
	}
	return spaced(width)
}

// scale maps a signal's values to y.
type scale struct {
	least, greatest float64
	bottom, top     float64
	unit            record.Unit
}

func (s scale) y(value float64) float64 {
	return s.bottom + (s.top-s.bottom)*(value-s.least)/(s.greatest-s.least)
}

func (s scale) extent() signal.Extent {
	slack := (s.greatest - s.least) / 1e6
	return signal.Extent{Least: s.least - slack, Greatest: s.greatest + slack}
}

// holds reports whether a value is on the scale, allowing for rounding.
func (s scale) holds(value float64) bool { return s.extent().Holds(value) }

// ticks returns round values: whole numbers for a count, round times for seconds, and so on. A single tick would not
// show the scale, so a short panel gets the first and last ticks of a finer set.
func (s scale) ticks() []float64 {
	most := max(int((s.bottom-s.top)/tickPitch), 1)
	if s.unit == "" { // a unitless scale could be divided more finely than is useful
		most = min(most, 8)
	}
	if ticks := s.roundValues(most); len(ticks) > 1 {
		return ticks
	}
	if ticks := s.roundValues(most + 4); len(ticks) > 1 {
		return []float64{ticks[0], ticks[len(ticks)-1]}
	}
	return []float64{s.least, s.greatest}
}

// roundValues returns the scale's values at a round step, with at most the given number of steps.
func (s scale) roundValues(most int) []float64 {
	return signal.Ticks(s.unit, s.least, s.greatest, most)
}

// valueAxis draws a scale's grid lines across a box, with the labels a distance of gap to the left.
func (f *figure) valueAxis(s scale, a scene.Box, gap float64) {
	st := f.plain(min(bodySize, max((s.bottom-s.top)/3, leastSize)), f.ink.Muted)
	for _, v := range s.ticks() {
		f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.faint(0.1), 2), scene.Pt(a.Left, s.y(v)), scene.Pt(a.Right, s.y(v)))
		f.Pen().Named("value").Text(st, scene.Pt(a.Left-gap, s.y(v)), scene.Right, record.Value(v).Exact(s.unit))
	}
}

type stretch = record.Stretch
