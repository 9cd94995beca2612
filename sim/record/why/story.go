package why

import (
	"fmt"
	"math"
	"slices"
	"sort"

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

// during returns the events of a gap, ends included.
func (s *story) during(g gap) []record.Event {
	first := sort.Search(len(s.Events), func(i int) bool { return s.Events[i].At >= g.from })
	last := sort.Search(len(s.Events), func(i int) bool { return s.Events[i].At > g.to })
	return s.Events[first:max(first, last)]
}

func first(events []record.Event, match func(*record.Event) bool) *record.Event {
	for i := range events {
		if match(&events[i]) {
			return &events[i]
		}
	}
	return nil
}

func last(events []record.Event, match func(*record.Event) bool) *record.Event {
	for i := len(events) - 1; i >= 0; i-- {
		if match(&events[i]) {
			return &events[i]
		}
	}
	return nil
}

func count(events []record.Event, match func(*record.Event) bool) (n int) {
	for i := range events {
		if match(&events[i]) {
			n++
		}
	}
	return n
}

// own matches the events of a type that are the controller under test's.
func (s *story) own(t record.Type) func(*record.Event) bool {
	return func(e *record.Event) bool { return e.Type == t && s.Owns(e.Actor) }
}

// passOf returns the pass that made a change, or nil if no pass did.
func (s *story) passOf(change *record.Event) *record.Event {
	if call := s.Event(change.Cause); call != nil && call.Type == record.Call && call.Actor == change.Actor {
		return s.Event(call.Pass)
	}
	return nil
}

// steps returns the events from the start of a pass to its end.
func (s *story) steps(pass *record.Event) []record.Event {
	rest := s.Events[pass.ID:]
	if end := slices.IndexFunc(rest, func(e record.Event) bool {
		return e.Actor == pass.Actor && (e.Type == record.Crash || e.Type == record.Done && e.Pass == pass.ID)
	}); end >= 0 {
		return rest[:end+1]
	}
	return rest
}

// countIn returns the read from which a pass took its count, or nil.
func (s *story) countIn(pass *record.Event) *record.Event {
	return last(s.steps(pass), func(e *record.Event) bool {
		return e.Pass == pass.ID && replay.IsCount(e)
	})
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

// noun names a change: "the update at 10s", "the deletion of db-1 at 10s".
func (s *story) noun(change *record.Event) string {
	return s.thing(change) + " at " + s.run.When(change.At)
}

// thing names a change without its time.
func (s *story) thing(change *record.Event) string {
	v, moved := s.Version(change.Version), s.moves[change.Version] != nil
	switch {
	case s.edits[change.Version] != nil:
		return "the update"
	case change.Verb == record.Added:
		return "the creation of " + change.Name
	case moved && change.Actor == record.NodeController:
		return "the eviction of " + change.Name
	case moved:
		return "the deletion of " + change.Name
	case v != nil && (v.Gone || v.Terminating && change.Actor == record.Kubelet):
		return "the removal of " + change.Name
	default:
		return "a change to " + change.Name
	}
}

func (s *story) metric(name string) float64 {
	if i := s.run.MetricIndex(name); i >= 0 {
		return float64(s.Values[i])
	}
	return math.NaN()
}

// summed words a time to which each cluster of a fleet adds its own.
func (s *story) summed(seconds float64) string {
	if s.IsFleet() {
		return fmt.Sprintf("%s, summed over %d clusters", record.FromSeconds(seconds), s.Fleet.Clusters)
	}
	return record.FromSeconds(seconds).String()
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprintf("%d times", n)
	}
}
