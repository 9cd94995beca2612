package player

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// chartSize is the width and height of a chart's viewBox.
	chartSize = 1000
	// chartSlices is how many stretches a series is thinned to.
	chartSlices = 500
)

// tick is a label on an axis, at a place from 0 to 1.
type tick struct {
	Place float64 `json:"place"`
	Label string  `json:"label"`
}

// axis is the scale of one signal. The lanes share it, so that they compare.
type axis struct {
	Signal string `json:"signal"`
	// Setpoint names the signal that it should follow, if any.
	Setpoint string `json:"setpoint,omitempty"`
	Ticks    []tick `json:"ticks"`
	// Observed is real measurements, as an SVG path of dots.
	Observed string `json:"observed,omitempty"`
	extent   signal.Extent
}

// chart is one signal in one lane, as SVG paths.
type chart struct {
	Truth    string `json:"truth"`
	Setpoint string `json:"setpoint,omitempty"`
	Belief   string `json:"belief,omitempty"`
	Ceiling  string `json:"ceiling,omitempty"`
}

// band is a stretch of a chart, between two places.
type band [2]float64

// bands returns a lane's outages, overloads and partitions. Those too close to tell apart are one.
func bands(r *record.Recording, l *record.Lane, o Options) (outages, overloads, partitions []band) {
	add := func(all []band, from, to record.Time) []band {
		if to = min(to, l.End, o.To); to <= o.From || from >= o.To {
			return all
		}
		b := band{place(max(from, o.From), o), place(to, o)}
		if last := len(all) - 1; last >= 0 && b[0]-all[last][1] < 1.0/chartSlices {
			all[last][1] = max(all[last][1], b[1])
			return all
		}
		return append(all, b)
	}
	if l.Database != nil {
		for _, d := range l.Database.Outages {
			outages = add(outages, d.From, d.To)
		}
	}
	for _, p := range l.Partitions {
		partitions = add(partitions, p.From, p.To)
	}
	for _, s := range signal.Overloads(r, l) {
		overloads = add(overloads, s.From, s.To)
	}
	return outages, overloads, partitions
}

func place(t record.Time, o Options) float64 { return float64(t-o.From) / float64(o.To-o.From) }

func timeTicks(clock record.Clock, o Options, most int) []tick {
	ticks := []tick{}
	for _, t := range clock.Ticks(o.From, o.To, most) {
		ticks = append(ticks, tick{place(t, o), clock.Tick(t)})
	}
	return ticks
}

func newAxis(r *record.Recording, name string, o Options) axis {
	const most = 4
	unit, samples := r.Unit(name), signal.Samples(r, name, o.From, o.To)
	lanes := make([]*record.Lane, len(r.Lanes))
	for i := range lanes {
		lanes[i] = &r.Lanes[i]
	}
	a := axis{Signal: name, extent: signal.ExtentOf(r, lanes, name, signal.Belief(r, name), o.From, o.To)}
	e := &a.extent
	for _, m := range samples {
		e.Least, e.Greatest = min(e.Least, m.Value), max(e.Greatest, m.Value)
	}
	if e.Greatest = max(e.Greatest, signal.Full(unit)); e.Greatest == e.Least {
		e.Greatest = 1
	}
	for _, v := range signal.Ticks(unit, e.Least, e.Greatest, most) {
		a.Ticks = append(a.Ticks, tick{a.height(v), record.Value(v).Exact(unit)})
	}
	a.Setpoint, a.Observed = r.Setpoint(name), a.dots(samples, o)
	return a
}

// height returns where a value is, from 0 at the foot to 1 at the top.
func (a axis) height(v float64) float64 {
	return (v - a.extent.Least) / (a.extent.Greatest - a.extent.Least)
}

func (a axis) chart(r *record.Recording, l *record.Lane, o Options) chart {
	path := func(name string) string { return a.path(r.Series(l, name), min(l.End, o.To), o) }
	c := chart{Truth: path(a.Signal), Setpoint: path(a.Setpoint), Belief: path(signal.Measurement(r, l, a.Signal)), Ceiling: path(signal.Ceiling(a.Signal))}
	if aim := signal.Aim(l, a.Signal); aim > 0 {
		c.Setpoint = a.path(record.Series{{Value: aim}}, min(l.End, o.To), o)
	}
	return c
}

// dots returns a path of strokes with no length, which round caps make into
// dots. Of the samples in one cell of a grid it keeps the first.
func (a axis) dots(samples []record.Measurement, o Options) string {
	const cell = 25
	var path strings.Builder
	taken := map[[2]int]bool{}
	for _, m := range samples {
		x, y := place(m.At, o)*chartSize, (1-a.height(m.Value))*chartSize
		if at := [2]int{int(x / cell), int(y / cell)}; !taken[at] {
			taken[at] = true
			fmt.Fprintf(&path, "M%.0f %.0fh0", x, y)
		}
	}
	return path.String()
}

func (a axis) path(s record.Series, end record.Time, o Options) string {
	var path strings.Builder
	for _, part := range signal.Clip(signal.Line(s, o.From, end, (o.To-o.From)/chartSlices), a.extent.Least, a.extent.Greatest) {
		corners := make([]string, len(part))
		for i, c := range part {
			corners[i] = fmt.Sprintf("%.0f %.0f", place(c.At, o)*chartSize, (1-a.height(c.Value))*chartSize)
		}
		path.WriteString("M" + strings.Join(slices.Compact(corners), " "))
	}
	return path.String()
}
