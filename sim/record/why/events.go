package why

import (
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// during returns the events of a gap, ends included.
func (s *story) during(g gap) []record.Event {
	first := sort.Search(len(s.Events), func(i int) bool { return s.Events[i].At >= g.from })
	last := sort.Search(len(s.Events), func(i int) bool { return s.Events[i].At > g.to })
	return s.Events[first:max(first, last)]
}

// upTo returns the events up to the end of an instant.
func (s *story) upTo(t record.Time) []record.Event { return s.during(gap{to: t}) }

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

func isAction(e *record.Event) bool { return e.Type == record.Action }

func (s *story) endsPass(e *record.Event) bool {
	return e.Type == record.Done && e.Pass != 0 && s.Owns(e.Actor)
}

func isCommand(verb string) func(*record.Event) bool {
	return func(e *record.Event) bool {
		return e.Type == record.Call && e.Kind == record.Postgres && e.IsWrite() && (verb == "" || e.Verb == verb)
	}
}

func isPromotion(e *record.Event) bool { return e.Type == record.Plant && e.Reason == record.Promoted }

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
