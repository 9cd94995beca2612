package player

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// chartSize is the width and height of a chart's viewBox.
	chartSize = 1000
	// chartSlices is the number of time slices that a series is thinned to.
	chartSlices = 500
)

// tick is a label on an axis, at a position from 0 to 1.
type tick struct {
	Place float64 `json:"place"`
	Label string  `json:"label"`
}

// axis is the scale of one signal. The lanes share it, so that they can be compared.
type axis struct {
	Signal string `json:"signal"`
	Ticks  []tick `json:"ticks"`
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

// band is a span on a chart, between two positions.
type band struct {
	Kind bandKind `json:"kind"`
	From float64  `json:"from"`
	To   float64  `json:"to"`
	name string
}

// bandKind is how a band is painted.
type bandKind string

const (
	critical bandKind = "critical"
	troubled bandKind = "troubled"
	obstacle bandKind = "obstacle"
)

// bands returns a lane's spans. Spans with the same name that are too close to tell apart are merged.
func bands(l *laneData, o Options) (all []band) {
	latest := map[string]int{}
	for _, s := range l.spans {
		to := min(s.To, l.End, o.To)
		if to <= max(s.From, o.From) {
			continue
		}
		b := band{troubled, place(max(s.From, o.From), o), place(to, o), s.Name}
		if s.Obstacle {
			b.Kind = obstacle
		} else if s.Health == record.Critical {
			b.Kind = critical
		}
		if i, seen := latest[s.Name]; seen && b.From-all[i].To < 1.0/chartSlices {
			all[i].To = max(all[i].To, b.To)
			continue
		}
		latest[s.Name], all = len(all), append(all, b)
	}
	return all
}

// mark is a disturbance or a violation on a time axis.
type mark struct {
	Kind  string  `json:"kind"`
	Place float64 `json:"place"`
	Title string  `json:"title,omitempty"`
}

func violationMarks(l *laneData, o Options) (marks []mark) {
	for _, v := range l.Violations {
		if v.At >= o.From && v.At <= o.To {
			marks = append(marks, mark{"violated", place(v.At, o), fmt.Sprintf("%s: %s violates %s", l.run.Stamp(v.At), l.Name, v.Invariant)})
		}
	}
	return marks
}

func place(t record.Time, o Options) float64 { return float64(t-o.From) / float64(o.To-o.From) }

func timeTicks(clock record.Clock, o Options, most int) []tick {
	ticks := []tick{}
	for _, t := range clock.Ticks(o.From, o.To, most) {
		ticks = append(ticks, tick{place(t, o), clock.Tick(t)})
	}
	return ticks
}

func newAxis(r *record.Recording, lanes []*record.Lane, name string, o Options) axis {
	const most = 4
	unit, samples := r.Unit(name), signal.Samples(r, name, o.From, o.To)
	a := axis{Signal: name, extent: signal.ExtentOf(r, lanes, name, o.From, o.To)}
	e := &a.extent
	if e.Greatest == e.Least {
		e.Greatest = 1
	}
	for _, v := range signal.Ticks(unit, e.Least, e.Greatest, most) {
		a.Ticks = append(a.Ticks, tick{a.height(v), record.Value(v).Exact(unit)})
	}
	a.Observed = a.dots(samples, o)
	return a
}

// height returns where a value is, from 0 at the bottom to 1 at the top.
func (a axis) height(v float64) float64 {
	return (v - a.extent.Least) / (a.extent.Greatest - a.extent.Least)
}

func (a axis) chart(l *laneData, o Options) chart {
	path := func(s record.Series) string { return a.path(s, min(l.End, o.To), o) }
	named := func(name string) string { return path(l.run.Series(l.Lane, name)) }
	declared := l.run.Signal(a.Signal)
	c := chart{Truth: named(a.Signal), Setpoint: named(declared.Setpoint), Ceiling: named(declared.Ceiling)}
	if belief := l.belief(a.Signal); belief != nil {
		c.Belief = path(drawnBelief(l, belief))
	}
	if aim, hasAim := l.Aim(a.Signal); hasAim {
		c.Setpoint = path(record.Series{{Value: aim}})
	}
	return c
}

// drawnBelief returns the line of a belief. While the controller has no belief, or reads live before each action,
// the line follows the true value and so is hidden.
func drawnBelief(l *laneData, b *record.Belief) record.Series {
	if b.Sampled {
		return b.Series
	}
	truth := l.run.Series(l.Lane, b.Of)
	var line record.Series
	for i, c := range b.Changes {
		if c.Known && !c.Live() {
			line = append(line, record.Point{At: c.At, Value: c.Value})
			continue
		}
		until := l.End
		if i+1 < len(b.Changes) {
			until = b.Changes[i+1].At
		}
		line = append(line, record.Point{At: c.At, Value: truth.At(c.At)})
		line = append(line, truth[truth.Index(c.At)+1:truth.Index(until)+1]...)
	}
	return slices.CompactFunc(line, func(a, b record.Point) bool { return a.Value == b.Value && a.Slope == 0 && b.Slope == 0 })
}

// dots returns a path of zero-length strokes, which round caps turn into dots. It keeps only the first sample in
// each cell of a grid.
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
	var path []byte
	for _, part := range signal.Clip(signal.Line(s, o.From, end, (o.To-o.From)/chartSlices), a.extent.Least, a.extent.Greatest) {
		separator, last := byte('M'), [2]int64{-1, -1}
		for _, c := range part {
			corner := [2]int64{int64(math.Round(place(c.At, o) * chartSize)), int64(math.Round((1 - a.height(c.Value)) * chartSize))}
			if corner == last {
				continue
			}
			path = strconv.AppendInt(append(path, separator), corner[0], 10)
			path = strconv.AppendInt(append(path, ' '), corner[1], 10)
			separator, last = ' ', corner
		}
	}
	return string(path)
}
