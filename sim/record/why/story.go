package why

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const (
	// actuated is the signal that a controller's creates and deletes move.
	actuated = "replicas"
	// felt is the signal that a user of the database would notice.
	felt = "serving"
)

// story is one lane, with what is needed to explain it.
type story struct {
	run *record.Recording
	*record.Lane
	// charted is the scenario's own choice of output.
	charted                    string
	output, setpoint, actuated record.Series
	// edits are the changes that moved the setpoint, and moves those that moved
	// the actuated signal, by resourceVersion.
	edits, moves map[int64]*record.Event
	end          *replay.State // nil until state is asked for
}

func newStory(r *record.Recording, l *record.Lane) *story {
	l = withoutBounds(r, l)
	counted, charted := *r, r.Output
	switch {
	case r.IsLinear():
		counted.Output = record.Output
	case r.IsLoaded(): // whatever is needed, the Pods are made to match the spec
		counted.Output, counted.Signals = actuated, slices.Clone(r.Signals)
		if i := r.SignalIndex(actuated); i >= 0 {
			counted.Signals[i].Setpoint = "desired"
		}
	case r.Setpoint(r.Output) == "" || l.Database != nil: // gaps are in a count of Pods, to its setpoint
		counted.Output = actuated
	}
	r = &counted
	s := &story{run: r, Lane: l, charted: charted, output: r.Series(l, r.Output), setpoint: r.Series(l, r.Setpoint(r.Output)), actuated: r.Series(l, actuated)}
	s.edits, s.moves = r.Moves(l, r.Setpoint(r.Output)), r.Moves(l, actuated)
	return s
}

// state returns the lane as it stands at the end.
func (s *story) state() *replay.State {
	if s.end == nil {
		s.end = new(replay.New(s.Lane).Seek(replay.After(s.End)))
	}
	return s.end
}

// gap is a stretch of time in which the output is not at the setpoint.
type gap struct {
	from, to record.Time
	open     bool // at the end of the run
}

func (s *story) gaps() []gap {
	apart := func(t record.Time) bool { return s.output.At(t) != s.setpoint.At(t) }
	var gaps []gap
	for _, g := range record.Stretches(s.End, apart, s.output, s.setpoint) {
		if n := len(gaps); n == 0 || !s.passingThrough(gaps[n-1].to, g.From) {
			gaps = append(gaps, gap{from: s.askedAt(g.From)})
		}
		gaps[len(gaps)-1].to, gaps[len(gaps)-1].open = g.To, apart(g.To)
	}
	// What was over before the metrics began to count is only the setting.
	return slices.DeleteFunc(gaps, func(g gap) bool { return !g.open && g.to < s.MeasuredFrom })
}

// askedAt returns when the edit that landed at t was asked for, which is
// earlier if it had to wait out an outage.
func (s *story) askedAt(t record.Time) record.Time {
	if p := s.setpoint[s.setpoint.Index(t)]; p.At == t {
		if action := s.Ancestor(s.Event(p.Cause), record.Action); action != nil {
			return action.At
		}
	}
	return t
}

// passingThrough reports whether one pass brought the output to the setpoint
// at one time, and took it on past at another.
func (s *story) passingThrough(arrived, left record.Time) bool {
	a, b := s.output[s.output.Index(arrived)], s.output[s.output.Index(left)]
	if a.At != arrived || b.At != left || a.Cause == 0 || b.Cause == 0 {
		return false
	}
	pass := s.passOf(s.Event(a.Cause))
	return pass != nil && pass == s.passOf(s.Event(b.Cause))
}

// matters returns the change that an event carries, if it moved a signal that
// the controller should answer to.
func (s *story) matters(e *record.Event) *record.Event {
	if edit := s.edits[e.Version]; edit != nil {
		return edit
	}
	if move := s.moves[e.Version]; move != nil && move.Actor != s.Name {
		return move
	}
	return nil
}

func (s *story) metric(name string) float64 {
	if i := s.run.MetricIndex(name); i >= 0 {
		return float64(s.Values[i])
	}
	return math.NaN()
}

func (s *story) final(signal string) float64 { return s.run.Series(s.Lane, signal).At(s.End) }

func (s *story) violation(invariant string) *record.Violation {
	if i := slices.Index(s.Broken(), invariant); i >= 0 {
		return &s.Violations[i]
	}
	return nil
}
