package signal

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Extent is the values that an axis covers.
type Extent struct {
	Least, Greatest float64
	// Moves is false if every line on it is level.
	Moves bool
}

func (e Extent) span() float64 { return e.Greatest - e.Least }

func (e *Extent) cover(least, greatest float64) {
	e.Least, e.Greatest, e.Moves = min(e.Least, least), max(e.Greatest, greatest), e.Moves || least != greatest
}

// Holds reports whether a value is on the axis.
func (e Extent) Holds(v float64) bool { return v >= e.Least && v <= e.Greatest }

// ExtentOf returns the range that an axis needs for a signal in the given lanes. The range includes the observed
// samples and, for a percentage or a share, the full value.
func ExtentOf(r *record.Recording, lanes []*record.Lane, name string, from, to record.Time) Extent {
	e := ofLines(r, lanes, name, r.Signal(name).Belief, from, to)
	for _, m := range Samples(r, name, from, to) {
		e.cover(m.Value, m.Value)
	}
	e.Greatest = max(e.Greatest, Full(r.Unit(name)))
	return e
}

// ofLines returns what a signal, its setpoint, its ceiling and a belief of it need in
// some lanes, with zero in it.
//
// An unstable lane would flatten the others, and its own beginning too, so
// it gets only enough room to show that it grows.
func ofLines(r *record.Recording, lanes []*record.Lane, name, belief string, from, to record.Time) Extent {
	var stable, diverging Extent
	cover := func(e *Extent, l *record.Lane, to record.Time, names ...string) {
		for _, name := range names {
			if s := r.Series(l, name); s != nil && l.End > from {
				e.cover(s.Range(from, min(to, l.End)))
			}
		}
	}
	unstable := func(l *record.Lane) bool { return Diverges(r, l, name) }
	for _, l := range lanes {
		cover(&stable, l, to, r.Setpoint(name))
		aim, _ := l.Aim(name)
		stable.cover(aim, aim)
		if unstable(l) {
			cover(&diverging, l, to, name)
		} else {
			cover(&stable, l, to, name, belief, r.Signal(name).Ceiling)
		}
	}
	room := stable.span()
	switch {
	case diverging.span() == 0:
		return stable
	case room > 0 && slices.ContainsFunc(lanes, func(l *record.Lane) bool { return !unstable(l) }):
	case name == r.Output:
		room = 5 * cmp.Or(room, 1)
	default: // it has no size of its own, so it is shown for as long as the output is
		output := ofLines(r, lanes, r.Output, "", from, to)
		for _, l := range lanes {
			cover(&stable, l, Escape(r.Series(l, r.Output), output, from, to), name)
		}
		return stable
	}
	stable.cover(max(diverging.Least, stable.Least-room), min(diverging.Greatest, stable.Greatest+room))
	return stable
}

// Escape returns when a series is first off an axis, or to if it never is.
func Escape(s record.Series, e Extent, from, to record.Time) record.Time {
	for _, p := range s[s.Index(from) : s.Index(to)+1] {
		if !e.Holds(p.Value) {
			return max(p.At, from)
		}
	}
	return to
}

// Diverges reports whether a signal of a lane grows without bound. A setpoint does not, whatever follows it.
func Diverges(r *record.Recording, l *record.Lane, name string) bool {
	isSetpoint := slices.ContainsFunc(r.Signals, func(s record.Signal) bool { return s.Setpoint == name })
	return name != "" && !isSetpoint && r.Signal(r.Output).Smooth && l.Motion != nil && l.Motion.Unstable()
}
