package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// compare draws the metrics that differ as bars, with a row for each lane and a column for each metric. Many metrics
// of few lanes are split into two bands.
func (f *figure) compare() {
	const perBand, heading = 5, 78
	metrics, differ := f.run.DifferingMetrics()
	if f.metrics != nil {
		metrics, differ = nil, true
		for _, name := range f.metrics {
			metrics = append(metrics, f.run.MetricIndex(name))
		}
	}
	if differ {
		f.verdict(f.focus())
	} else {
		f.room.Top = 22 + f.Pen().Lines(f.plain(32, f.ink.Muted), scene.Pt(f.room.Left, f.room.Top+6), scene.Left, []string{"No metric differs between lanes."})
	}
	bands := 1
	if len(metrics) > perBand && len(f.lanes) <= 6 || len(metrics) > 3 && len(f.lanes) <= 3 {
		bands = 2
	}
	if left := len(metrics) - bands*perBand; left > 0 && differ {
		st := f.plain(leastSize+2, f.ink.Muted)
		f.Pen().Text(st, scene.Pt(f.room.Right, f.room.Bottom), scene.Right, fmt.Sprintf("They also differ in %s.", record.Plural(left, "other metric")))
	}
	metrics = keep(metrics, bands*perBand, f.isExpected)
	if len(metrics) == 0 {
		return
	}
	columns := (len(metrics) + bands - 1) / bands
	row := min((f.room.Height()/float64(bands)-heading-20)/float64(len(f.lanes)), 360)
	size := min(largeSize, 0.62*row)
	if columns <= 3 {
		size = min(1.25*largeSize, 0.62*row)
	}
	for _, l := range f.lanes { // smaller text is better than a name that is cut short
		needed := f.bold(size, f.ink.Ink).Measure(l.Name) + markRoom(size) + 4
		size = min(size, max(size*f.room.Width()/5/needed, smallSize))
	}
	names := 0.0
	for _, l := range f.lanes {
		names = max(names, min(f.bold(size, f.ink.Ink).Measure(l.Name)+markRoom(size)+2, f.room.Width()/5))
	}
	left := f.room.Left + 1.2*size + names + 30
	width := (f.room.Right - left) / float64(columns)

	top := f.room.Top
	for band := range slices.Chunk(metrics, columns) {
		for i, l := range f.lanes {
			y := top + heading + row*(float64(i)+0.5)
			f.penFor(l).Marker(f.laneStyle(l), scene.Pt(f.room.Left+0.45*size, y), 0.33*size)
			f.laneName(l, size, scene.Pt(f.room.Left+1.2*size, y), names)
		}
		for i, m := range band {
			cell := scene.Box{Left: left + width*float64(i), Top: top + heading, Right: left + width*float64(i+1) - 26}
			cell.Bottom = cell.Top + row*float64(len(f.lanes))
			f.heading(f.run.Metrics[m], cell)
			f.bars(m, f.peers(m, metrics), cell, size)
		}
		top += f.room.Height() / float64(bands)
	}
}

func (f *figure) isExpected(metric int) bool {
	return slices.ContainsFunc(f.lanes, func(l *record.Lane) bool { return l.Expects(f.run.Metrics[metric].Name) })
}

// heading names a metric above its column. A long name takes two lines, unless its signal needs the first.
func (f *figure) heading(m record.Metric, cell scene.Box) {
	above, st := cmp.Or(f.signalHeading(m.Signal), f.run.Summed(m)), f.bold(bodySize, f.ink.Ink)
	if m.Summed && m.Signal != "" {
		above = f.run.Total(f.run.Signal(m.Signal), above)
	}
	name, lines := st.Shrink(metricHeading(m), cell.Width(), 1, 16)
	if above == "" {
		name, lines = st.Squeeze(metricHeading(m), cell.Width(), 1, smallSize, 16)
	}
	f.Pen().Named("metric").Lines(name, scene.Pt(cell.Left, cell.Top-4-float64(len(lines))*name.Leading()), scene.Left, lines)
	st, lines = f.plain(leastSize+2, f.ink.Muted).Shrink(above, cell.Width(), 1, 14)
	f.Pen().Lines(st, scene.Pt(cell.Left, cell.Top-66), scene.Left, lines)
}

// peers returns the metrics that share a scale with the given metric. The durations that an outage adds to share a
// scale; otherwise a phase of 200ms would look as long as one of 24s.
func (f *figure) peers(metric int, shown []int) []int {
	for _, l := range f.lanes {
		for _, outage := range f.outages(l) {
			isOther := func(m int) bool {
				return !f.run.Metrics[m].Unit.IsTime() || !slices.Contains(outage.Metrics, f.run.Metrics[m].Name)
			}
			if !isOther(metric) {
				return slices.DeleteFunc(slices.Clone(shown), isOther)
			}
		}
	}
	return []int{metric}
}

// unbounded returns the label of a value that cannot be drawn as a bar, or "". The size of an unstable lane's signal
// depends only on how long the lane ran.
func (f *figure) unbounded(l *record.Lane, metric int) string {
	m := f.run.Metrics[metric]
	switch {
	case l.Values[metric].IsNever():
		return "never"
	case signal.Diverges(f.run, l, m.Signal) && !m.Unit.IsTime() && !m.Whole:
		return "unstable"
	default:
		return ""
	}
}

// bars draws one metric for each lane, from a line at zero, on the scale that it shares with peers. An unbounded
// value is an outlined arrow that is longer than any bar.
func (f *figure) bars(metric int, peers []int, cell scene.Box, size float64) {
	const gap = 12
	st, unit := f.plain(size, f.ink.Ink), f.run.Metrics[metric].Unit
	text := func(l *record.Lane, m int) string { return cmp.Or(f.unbounded(l, m), l.Values[m].Format(unit)) }
	var least, greatest, words float64
	endless := false
	for _, l := range f.lanes {
		for _, peer := range peers {
			words = max(words, st.Measure(text(l, peer)))
			if f.unbounded(l, peer) != "" {
				endless = true
			} else {
				least, greatest = min(least, float64(l.Values[peer])), max(greatest, float64(l.Values[peer]))
			}
		}
	}
	longest := max(cell.Width()-words-gap, 0)
	if endless {
		greatest = max(greatest/0.6, -least)
	}
	perUnit := longest / cmp.Or(greatest-least, 1)
	zero, row := cell.Left-least*perUnit, cell.Height()/float64(len(f.lanes))
	f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.faint(0.45), 2), scene.Pt(zero, cell.Top), scene.Pt(zero, cell.Bottom))
	for i, l := range f.lanes {
		v, y, half := float64(l.Values[metric]), cell.Top+row*(float64(i)+0.5), min(0.34*row, 90)
		pen, color, right := f.penFor(l).Named(f.run.Metrics[metric].Name+" "+l.Name), f.laneStyle(l).Color, zero
		switch {
		case f.unbounded(l, metric) != "":
			right = cell.Left + longest
			neck := max(right-half, zero)
			pen.Shape(scene.Ink{Fill: f.ink.Tint(color, 0.2), Stroke: color, Width: 3}, scene.Pt(zero, y-half), scene.Pt(neck, y-half),
				scene.Pt(right, y), scene.Pt(neck, y+half), scene.Pt(zero, y+half))
		case v > 0:
			right += max(v*perUnit, 3)
			pen.Rect(scene.Fill(color), scene.Box{Left: zero, Top: y - half, Right: right, Bottom: y + half})
		case v < 0:
			pen.Rect(scene.Fill(color), scene.Box{Left: zero + min(v*perUnit, -3), Top: y - half, Right: zero, Bottom: y + half})
		}
		pen.Text(st, scene.Pt(right+gap, y), scene.Left, text(l, metric))
	}
}
