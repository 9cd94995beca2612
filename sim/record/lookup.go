package record

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
)

// SignalIndex returns a signal's place in Signals and in a lane's Series, or -1.
func (r *Recording) SignalIndex(name string) int {
	return slices.IndexFunc(r.Signals, func(s Signal) bool { return s.Name == name })
}

// MetricIndex returns a metric's place in Metrics and in a lane's Values, or -1.
func (r *Recording) MetricIndex(name string) int {
	return slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Name == name })
}

// Series returns a signal's values over time in a lane, or nil if it has none.
func (r *Recording) Series(l *Lane, signal string) Series {
	if i := r.SignalIndex(signal); i >= 0 && i < len(l.Series) {
		return l.Series[i]
	}
	return nil
}

// Setpoint returns the name of the signal that another should follow, or "".
func (r *Recording) Setpoint(signal string) string { return r.Signal(signal).Setpoint }

// Unit returns what a signal is measured in.
func (r *Recording) Unit(signal string) Unit { return r.Signal(signal).Unit }

// Passed reports whether every lane ran to the end and met its expectations.
func (r *Recording) Passed() bool {
	for i := range r.Lanes {
		l := &r.Lanes[i]
		unmet := slices.ContainsFunc(l.Expectations, func(e Expectation) bool { return !e.OK })
		if l.Stopped != "" || unmet && len(r.Changes) == 0 {
			return false
		}
	}
	return true
}

// Event returns the event with an ID, or nil.
func (l *Lane) Event(id ID) *Event {
	if id < 1 || int(id) > len(l.Events) {
		return nil
	}
	return &l.Events[id-1]
}

// Version returns the version that a write made, or nil.
func (l *Lane) Version(resourceVersion int64) *Version {
	i, ok := slices.BinarySearchFunc(l.Versions, resourceVersion, func(v Version, rv int64) int {
		return cmp.Compare(v.ResourceVersion, rv)
	})
	if !ok {
		return nil
	}
	return &l.Versions[i]
}

// Brief returns a change's Text for a narrow space.
func (l *Lane) Brief(change *Event) string {
	if v := l.Version(change.Version); v != nil && v.Brief != "" {
		return v.Brief
	}
	return change.Text
}

// Broken returns the names of the invariants that the lane violated.
func (l *Lane) Broken() []string {
	return decl.Names(l.Violations, func(v Violation) string { return v.Invariant })
}

// Violation returns the lane's first violation of an invariant, or nil.
func (l *Lane) Violation(invariant string) *Violation {
	if i := slices.IndexFunc(l.Violations, func(v Violation) bool { return v.Invariant == invariant }); i >= 0 {
		return &l.Violations[i]
	}
	return nil
}

// Expects reports whether the scenario expects something of a metric in this lane.
func (l *Lane) Expects(metric string) bool {
	return slices.ContainsFunc(l.Expectations, func(e Expectation) bool { return e.Metric == metric })
}

// Value returns a lane's value of a metric, and whether there is such a metric.
func (r *Recording) Value(l *Lane, metric string) (Value, bool) {
	if i := r.MetricIndex(metric); i >= 0 {
		return l.Values[i], true
	}
	return 0, false
}

// SignalNames returns the names of the signals.
func (r *Recording) SignalNames() []string { return decl.SignalNames(r.Signals) }

// Ancestor returns e, or the nearest of its causes, that has a type; or nil.
func (l *Lane) Ancestor(e *Event, t Type) *Event {
	for e != nil && e.Type != t {
		e = l.Event(e.Cause)
	}
	return e
}
