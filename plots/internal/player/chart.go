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
	Ticks  []tick `json:"ticks"`
	// Observed is real measurements, as an SVG path of dots.
	Observed string `json:"observed,omitempty"`
	top      float64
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

// bands returns a lane's outages and its partitions. Those too close to tell apart are one.
func bands(l *record.Lane, o Options) (outages, partitions []band) {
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
	return outages, partitions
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
	a := axis{Signal: name, top: signal.Full(unit)}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		for _, drawn := range []string{name, r.Setpoint(name), signal.Belief(r, name), signal.Ceiling(name)} {
			_, greatest := r.Series(l, drawn).Range(min(o.From, l.End), min(o.To, l.End))
			a.top = max(a.top, greatest)
		}
	}
	for _, m := range samples {
		a.top = max(a.top, m.Value)
	}
	if a.top == 0 {
		a.top = 1
	}
	for _, v := range signal.Ticks(unit, 0, a.top, most) {
		a.Ticks = append(a.Ticks, tick{v / a.top, record.Value(v).Exact(unit)})
	}
	a.Observed = a.dots(samples, o)
	return a
}

func (a axis) chart(r *record.Recording, l *record.Lane, o Options) chart {
	path := func(name string) string { return a.path(r.Series(l, name), min(l.End, o.To), o) }
	return chart{Truth: path(a.Signal), Setpoint: path(r.Setpoint(a.Signal)), Belief: path(signal.Belief(r, a.Signal)), Ceiling: path(signal.Ceiling(a.Signal))}
}

// dots returns a path of strokes with no length, which round caps make into
// dots. Of the samples in one cell of a grid it keeps the first.
func (a axis) dots(samples []record.Measurement, o Options) string {
	const cell = 25
	var path strings.Builder
	taken := map[[2]int]bool{}
	for _, m := range samples {
		x, y := place(m.At, o)*chartSize, (1-m.Value/a.top)*chartSize
		if at := [2]int{int(x / cell), int(y / cell)}; !taken[at] {
			taken[at] = true
			fmt.Fprintf(&path, "M%.0f %.0fh0", x, y)
		}
	}
	return path.String()
}

func (a axis) path(s record.Series, end record.Time, o Options) string {
	if len(s) == 0 || end < o.From {
		return ""
	}
	s = s[s.Index(o.From) : s.Index(end)+1].Thin((o.To - o.From) / chartSlices)
	var corners []string
	corner := func(p record.Point, t record.Time) {
		corners = append(corners, fmt.Sprintf("%.0f %.0f", place(t, o)*chartSize, (1-p.Extend(t)/a.top)*chartSize))
	}
	for i, p := range s {
		corner(p, max(p.At, o.From))
		if i+1 < len(s) {
			corner(p, s[i+1].At)
		} else {
			corner(p, end)
		}
	}
	return "M" + strings.Join(slices.Compact(corners), " ")
}
