package why

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/record"
)

// This file is about a controller's processes: their elections, pauses and rate limits.

func (s *story) isTakeover(e *record.Event) bool {
	return s.own(record.Elect)(e) && e.Reason == record.Acquired
}

// processHoldups are those that kept any process from acting in a gap.
func (s *story) processHoldups(g gap) (holdups []holdup) {
	events := s.during(g)
	if took := last(events, s.isTakeover); took != nil {
		holdups = append(holdups, holdup{took.At - g.from,
			fmt.Sprintf("no copy acted until %s took the Lease at %s, %s after its last renewal", took.Actor, s.run.When(took.At), took.Wait)})
	}
	if woke := last(events, s.own(record.Resume)); woke != nil {
		holdups = append(holdups, holdup{woke.At - g.from, "it was frozen until " + s.run.When(woke.At)})
	}
	var throttled record.Time
	for i := range events {
		if s.own(record.Throttle)(&events[i]) {
			throttled += events[i].Wait
		}
	}
	return append(holdups, holdup{throttled, fmt.Sprintf("its calls waited %s for its own rate limit", throttled)})
}

// freezeIn returns the pause that held a pass before an event, and the takeover
// that came meanwhile. Either may be nil.
func (s *story) freezeIn(pass *record.Event, before record.ID) (pause, takeover *record.Event) {
	between := s.Events[pass.ID:max(before, pass.ID)]
	if pause = first(between, func(e *record.Event) bool { return e.Type == record.Pause && e.Actor == pass.Actor }); pause == nil {
		return nil, nil
	}
	return pause, first(s.Events[pause.ID:before], s.isTakeover)
}

// deposedAsleep returns the pause in which the maker of a call had lost the Lease
// unawares, and the takeover. Both are nil if it had not.
func (s *story) deposedAsleep(call *record.Event) (pause, takeover *record.Event) {
	pause = last(s.Events[:call.ID], func(e *record.Event) bool { return e.Actor == call.Actor && s.isExit(e) })
	if pause == nil || pause.Type != record.Pause {
		return nil, nil
	}
	if takeover = last(s.Events[pause.ID:call.ID], s.isTakeover); takeover == nil || takeover.Actor == call.Actor {
		return nil, nil
	}
	return pause, takeover
}

// startsAsLeader reports whether a start is that of a copy which has just been elected.
func (s *story) startsAsLeader(start *record.Event) bool {
	before := last(s.Events[:start.ID-1], func(e *record.Event) bool {
		return e.Actor == start.Actor && (e.Type == record.Crash || e.Type == record.Start || s.isTakeover(e))
	})
	return before != nil && s.isTakeover(before)
}

// sleptThrough explains a wrong write by the pause in its pass, or returns "".
func (s *story) sleptThrough(write *record.Event) string {
	pass := s.passOf(write)
	pause, takeover := s.freezeIn(pass, write.ID)
	switch {
	case pause == nil:
		return ""
	case takeover == nil:
		return fmt.Sprintf("%s froze for %s in mid-pass, and then acted on what it had read before", s.who(pass), pause.Wait)
	default:
		return fmt.Sprintf("%s froze for %s in mid-pass, %s took the Lease at %s, and nothing stopped the old leader from finishing", s.who(pass), pause.Wait, takeover.Actor, s.run.When(takeover.At))
	}
}

// frozen tells of a pause in a pass, latest first.
func (s *story) frozen(pass *record.Event, steps []record.Event, faults *[]record.ID) (links []Link) {
	if len(steps) == 0 {
		return nil
	}
	pause, takeover := s.freezeIn(pass, steps[len(steps)-1].ID)
	if takeover != nil {
		links = append(links, s.link(takeover, fmt.Sprintf("Meanwhile %s had taken the Lease. No write is checked against that.", takeover.Actor)))
	}
	if pause != nil {
		links, *faults = append(links, s.link(pause, fmt.Sprintf("That pass froze for %s, and then went on from where it was.", pause.Wait))), append(*faults, pause.ID)
	}
	return links
}
