package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// obstacle says what kept the news of a gap from the controller, or "".
func (s *story) obstacle(g gap) string { return s.whyBlocked(first(s.during(g), s.blocks)) }

// blocks reports whether an event kept news that matters from the controller.
func (s *story) blocks(e *record.Event) bool {
	blocking := e.Type == record.Drop || e.Type == record.Lose || e.Type == record.Hold || e.Type == record.Filter && e.Reason == record.Watched
	return blocking && e.Actor == s.Name && s.matters(e) != nil
}

// madeGood reports whether a relist later told the controller what an event had lost.
func (s *story) madeGood(lost *record.Event) bool {
	next := first(s.Events[lost.ID:], func(e *record.Event) bool {
		return s.own(record.Deliver)(e) && e.Kind == lost.Kind && e.Name == lost.Name
	})
	return lost.Type == record.Lose && next != nil && next.Reason == record.Relisted
}

// whyBlocked words an event that blocks, and nil as "".
func (s *story) whyBlocked(e *record.Event) string {
	if e == nil {
		return ""
	}
	switch noun := s.noun(s.matters(e)); {
	case e.Type == record.Drop:
		return noun + " never reached it"
	case e.Type == record.Filter:
		return "its predicate refused " + noun
	case e.Type == record.Hold:
		return s.whyHeld(e, noun)
	case e.Reason == record.Down:
		return noun + " came while it was down"
	case e.Reason == record.Unlisted:
		return noun + " came before its first list"
	default:
		return noun + " was lost with its watch"
	}
}

func (s *story) whyHeld(hold *record.Event, noun string) string {
	next := first(s.Events[hold.ID:], func(e *record.Event) bool { return s.own(record.Deliver)(e) && e.Kind == hold.Kind })
	switch {
	case next == nil:
		return noun + " was held back, and never reached it"
	case next.Version != hold.Version && s.edits[next.Version] != nil && s.edits[hold.Version] != nil:
		return fmt.Sprintf("the updates at %s and %s reached it in the wrong order", s.run.When(s.edits[hold.Version].At), s.run.When(s.edits[next.Version].At))
	default:
		return fmt.Sprintf("%s was held back until %s", noun, s.run.When(next.At))
	}
}

// inFlight names the first change that matters and has yet to reach the
// controller's cache at the end of the run, or never will, or returns "".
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
	if !slices.Contains(s.Loop.Watches, change.Kind) {
		return fmt.Sprintf("it does not watch %ss, and so never heard of %s", change.Kind, s.noun(change))
	}
	return s.noun(change) + " was still on its way to it"
}
