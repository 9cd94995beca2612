package player

import (
	"fmt"
	"slices"
	"strings"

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
	top    float64
}

// chart is one signal in one lane, as SVG paths.
type chart struct {
	Truth    string `json:"truth"`
	Setpoint string `json:"setpoint,omitempty"`
	Belief   string `json:"belief,omitempty"`
}

func place(t record.Time, o Options) float64 { return float64(t-o.From) / float64(o.To-o.From) }

func timeTicks(o Options, most int) []tick {
	ticks := []tick{}
	for _, t := range record.Ticks(o.From, o.To, most) {
		ticks = append(ticks, tick{place(t, o), t.Exact()})
	}
	return ticks
}

// charted returns the series of a signal's chart; the last two may be nil.
func charted(r *record.Recording, l *record.Lane, signal string) (truth, setpoint, belief record.Series) {
	if believable(r, signal) {
		belief = r.Series(l, beliefSignal)
	}
	return r.Series(l, signal), r.Series(l, r.Setpoint(signal)), belief
}

func newAxis(r *record.Recording, signal string, o Options) axis {
	a := axis{Signal: signal}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		truth, setpoint, belief := charted(r, l, signal)
		for _, s := range []record.Series{truth, setpoint, belief} {
			_, greatest := s.Range(min(o.From, l.End), min(o.To, l.End))
			a.top = max(a.top, greatest)
		}
	}
	if a.top == 0 {
		a.top = 1
	}
	const most = 4
	if r.Signals[r.SignalIndex(signal)].Unit.IsTime() {
		for _, t := range record.Ticks(0, record.FromSeconds(a.top), most) {
			a.Ticks = append(a.Ticks, tick{t.Seconds() / a.top, t.Exact()})
		}
		return a
	}
	for n, step := 0, int(record.WholeStep(a.top, most)); float64(n) <= a.top; n += step {
		a.Ticks = append(a.Ticks, tick{float64(n) / a.top, fmt.Sprint(n)})
	}
	return a
}

func (a axis) chart(r *record.Recording, l *record.Lane, o Options) chart {
	truth, setpoint, belief := charted(r, l, a.Signal)
	end := min(l.End, o.To)
	return chart{Truth: a.path(truth, end, o), Setpoint: a.path(setpoint, end, o), Belief: a.path(belief, end, o)}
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
