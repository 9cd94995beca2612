package why

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/record"
)

// obstacle says what kept the news of a gap from the controller, or "".
func (s *story) obstacle(g gap) string {
	events := s.during(g)
	for i := range events {
		e := &events[i]
		change := s.matters(e)
		if change == nil || e.Actor != s.Name {
			continue
		}
		switch noun := s.noun(change); {
		case e.Type == record.Drop:
			return noun + " never reached it"
		case e.Type == record.Lose && e.Reason == record.Down:
			return noun + " came while it was down"
		case e.Type == record.Lose:
			return noun + " was lost with its watch"
		case e.Type == record.Filter && e.Reason == record.Watched:
			return "its predicate refused " + noun
		case e.Type == record.Hold:
			return s.whyHeld(e, noun)
		}
	}
	return ""
}

func (s *story) whyHeld(hold *record.Event, noun string) string {
	next := first(s.Events[hold.ID:], func(e *record.Event) bool { return s.own(record.Deliver)(e) && e.Kind == hold.Kind })
	switch {
	case next == nil:
		return noun + " was held back, and never reached it"
	case s.edits[next.Version] != nil && s.edits[hold.Version] != nil:
		return fmt.Sprintf("the updates at %s and %s reached it in the wrong order", s.edits[hold.Version].At, s.edits[next.Version].At)
	default:
		return fmt.Sprintf("%s was held back until %s", noun, next.At)
	}
}

// inFlight names the first change that matters and has yet to reach the
// controller's cache at the end of the run, or returns "".
func (s *story) inFlight(events []record.Event) string {
	settled := map[int64]bool{}
	for i := range events {
		if e := &events[i]; s.own(record.Cache)(e) || s.own(record.Lose)(e) {
			settled[e.Version] = true
		}
	}
	change := first(events, func(e *record.Event) bool {
		return e.Type == record.Change && s.matters(e) != nil && !settled[e.Version]
	})
	if change == nil || len(s.Loop.Watches) == 0 {
		return ""
	}
	return s.noun(change) + " was still on its way to it"
}
