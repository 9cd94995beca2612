package plots

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Every line is drawn at its true values. Lanes that coincide throughout share one line.

// The limits on the width of a line.
const thinnest, thickest = 3, 8

// partition groups lanes that are alike, keeping their order.
func partition(lanes []*record.Lane, alike func(a, b *record.Lane) bool) (groups [][]*record.Lane) {
	for _, l := range lanes {
		i := slices.IndexFunc(groups, func(group []*record.Lane) bool { return alike(group[0], l) })
		if i < 0 {
			groups = append(groups, []*record.Lane{l})
		} else {
			groups[i] = append(groups[i], l)
		}
	}
	return groups
}

// representative returns the lane whose colour and marker stand for a group: the lane in focus, or else a
// highlighted lane, or else the first.
func (f *figure) representative(lanes []*record.Lane) *record.Lane {
	if slices.Contains(lanes, f.focus()) {
		return f.focus()
	}
	return lanes[max(slices.IndexFunc(lanes, f.isHighlighted), 0)]
}

// slicesOfAxis is how many parts of a time axis, or of a value axis, a reader can tell apart.
const slicesOfAxis = 300

// coincide reports whether two lanes' lines of a signal, and of its ceiling, are too close to tell apart anywhere in
// the time range shown.
func (f *figure) coincide(a, b *record.Lane, name string) bool {
	if min(a.End, f.To) != min(b.End, f.To) {
		return false
	}
	sc := f.scaleOf(name)
	tolerance := (sc.greatest - sc.least) / slicesOfAxis
	for _, signal := range []string{name, f.run.Signal(name).Ceiling} {
		x, y := f.run.Series(a, signal), f.run.Series(b, signal)
		if !f.follows(x, y, a.End, tolerance) || !f.follows(y, x, a.End, tolerance) {
			return false
		}
	}
	return true
}

// follows reports whether, in each slice of the time axis, y comes near every value of x in that slice or beside it.
func (f *figure) follows(x, y record.Series, end record.Time, tolerance float64) bool {
	step, end := max((f.To-f.From)/slicesOfAxis, 1), min(end, f.To)
	for t := f.From; t < end; t += step {
		least, greatest := x.Range(t, min(t+step, end))
		low, high := y.Range(max(t-step/2, 0), min(t+step+step/2, end))
		if least < low-tolerance || greatest > high+tolerance {
			return false
		}
	}
	return true
}

// looksAlike reports whether a response figure draws the same for two lanes: their lines, setpoints, spans,
// incidents and strips.
func (f *figure) looksAlike(a, b *record.Lane) bool {
	near := func(s, t record.Time) bool { return max(s-t, t-s) <= (f.To-f.From)/slicesOfAxis }
	for _, name := range f.Signals {
		aimA, _ := a.Aim(name)
		aimB, _ := b.Aim(name)
		setpoint := f.run.Setpoint(name)
		if aimA != aimB || !f.coincide(a, b, name) || setpoint != "" && !f.coincide(a, b, setpoint) {
			return false
		}
	}
	sameSpan := func(s, t record.Span) bool { return s.Name == t.Name && near(s.From, t.From) && near(s.To, t.To) }
	sameIncident := func(m, n incident) bool { return m.name == n.name && near(m.at, n.at) }
	sameSegment := func(s, t segment) bool { return s.text == t.text && near(s.From, t.From) && near(s.To, t.To) }
	sameStrip := func(q, r ribbon) bool { return slices.EqualFunc(q.segments, r.segments, sameSegment) }
	return slices.EqualFunc(f.visibleSpans(a), f.visibleSpans(b), sameSpan) && slices.EqualFunc(f.incidents(a), f.incidents(b), sameIncident) &&
		slices.EqualFunc(f.troubles(a), f.troubles(b), sameStrip)
}

// layerLines sets the widths of the lines, and returns them in drawing order: the grey lines, and then the
// highlighted ones. Steps of several highlighted lanes often run together, so each is then wider than those above it.
func (p *panel) layerLines() []*laneLine {
	const rim, mostRims = 4, 3
	var grey, colored []*laneLine
	for _, s := range p.lines {
		if p.isHighlighted(s.Lane) {
			colored = append(colored, s)
		} else {
			s.width, grey = max(0.7*p.lineWidth, thinnest), append(grey, s)
		}
	}
	for i, s := range colored {
		s.width = p.lineWidth
		if len(colored) > 1 && !p.isAnalog() {
			s.width = max(0.6*p.lineWidth, thinnest) + rim*float64(min(len(colored)-1-i, mostRims))
		}
	}
	return append(grey, colored...)
}
