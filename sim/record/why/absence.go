package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// absence explains a gap that is open at the end: what opened it, what became
// of the news, what the controller has done since, and what it is waiting for.
func (s *story) absence(g gap) []Explanation {
	have, want := number(s.output.At(s.End)), number(s.setpoint.At(s.End))
	question := fmt.Sprintf("Why is the count %s%s and not %s at %s?", have, s.of(), want, s.End.Stamp())
	misstep := s.misstep(g.from)
	if misstep != nil && misstep == s.opener(g) && first(s.during(g), s.own(record.Reconcile)) == nil {
		return []Explanation{{question, s.chain(misstep)}} // nothing is absent: the controller has only just made the gap
	}
	links := s.news(g)
	if s.actuated.At(s.End) != s.setpoint.At(s.End) {
		links = slices.Concat(links, s.since(g, links), s.waiting())
	}
	answers := []Explanation{{question, append(links, Link{At: s.End, Text: "In short, " + s.whyStuck(g) + "."})}}
	if misstep != nil {
		answers = append(answers, Explanation{s.question(misstep), s.chain(misstep)})
	}
	return answers
}

// opener returns the event that opened a gap, or nil.
func (s *story) opener(g gap) *record.Event {
	var opener *record.Event
	for _, series := range []record.Series{s.output, s.setpoint} {
		i := series.Index(g.from-1) + 1
		if i < len(series) {
			if e := s.Event(series[i].Cause); e != nil && (opener == nil || e.ID < opener.ID) {
				opener = e
			}
		}
	}
	return opener
}

// news follows the changes of a gap that the controller should have answered,
// each to its fate.
func (s *story) news(g gap) []Link {
	const most = 3
	var links []Link
	var faults []record.ID
	opener := s.opener(g)
	if opener != nil && (opener.Type != record.Change || s.matters(opener) == nil) {
		links = append(links, s.link(opener, "The gap opened here. "+s.tell(opener, true)))
	}
	events, told := s.during(g), 0
	for i := range events {
		change := &events[i]
		if change.Type != record.Change || s.matters(change) == nil {
			continue
		}
		if told++; told > most {
			break
		}
		links = append(links, s.link(change, s.tellChange(change)))
		links = append(links, s.fate(change, &faults)...)
	}
	return append(links, s.faults(faults, nil)...)
}

// fate says what became of the news of a change.
func (s *story) fate(change *record.Event, faults *[]record.ID) []Link {
	var links []Link
	arrived := false
	for i := int(change.ID); i < len(s.Events) && len(links) < 3; i++ {
		e := &s.Events[i]
		if e.Actor != s.Name || e.Version != change.Version || e.Type == record.Reply {
			continue
		}
		arrived, *faults = true, append(*faults, e.Fault)
		switch {
		case e.Type == record.Cache && e.Wait >= record.Late:
			links = append(links, s.link(e, fmt.Sprintf("The event took %s to arrive.", e.Wait)))
		case e.Type == record.Lose:
			if cut := last(s.Events[:i], func(c *record.Event) bool { return s.own(record.Crash)(c) || s.own(record.WatchStop)(c) }); cut != nil {
				*faults = append(*faults, cut.ID)
			}
			fallthrough
		case e.Type != record.Cache:
			links = append(links, s.link(e, s.tellNews(e, true)))
		}
	}
	switch {
	case arrived:
	case len(s.Loop.Watches) == 0:
		links = append(links, s.link(change, s.Name+" watches nothing, so no event told it."))
	default:
		links = append(links, s.link(change, "Its event is still on the way."))
		if stop := last(s.Events, func(e *record.Event) bool { return s.own(record.WatchStop)(e) && e.Kind == change.Kind }); stop != nil {
			*faults = append(*faults, stop.ID)
		}
	}
	return links
}

// since says what the controller has done in a gap. The links are what has
// been said already.
func (s *story) since(g gap, said []Link) []Link {
	events := s.during(g)
	pass := last(events, s.own(record.Reconcile))
	if pass == nil {
		return []Link{{At: g.from, Text: fmt.Sprintf("%s has made no pass since %s.", s.Name, g.from.Stamp())}}
	}
	if s.Loop.Trusting {
		if pass = s.Event(passID(last(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" }))); pass == nil {
			return nil
		}
	}
	var faults []record.ID
	n := count(events, s.own(record.Reconcile))
	links := []Link{s.link(pass, fmt.Sprintf("%s has made %s in that time. The last to matter began at %s.", s.Name, passes(n), pass.At.Stamp()))}
	links = append(links, s.pass(pass, &faults)...)
	return append(links, s.faults(faults, said)...)
}

// passID returns the pass that an event is part of, or zero if there is no event.
func passID(e *record.Event) record.ID {
	if e == nil {
		return 0
	}
	return e.Pass
}

func passes(n int) string {
	if n == 1 {
		return "1 pass"
	}
	return fmt.Sprintf("%d passes", n)
}

// waiting says what, if anything, will make the controller act next.
func (s *story) waiting() []Link {
	state := replay.New(s.Lane).Seek(replay.After(s.End))
	var text string
	switch timer := slices.IndexFunc(state.Keys, func(k replay.Key) bool { return k.Timer != nil }); {
	case state.Down != nil:
		text = "It is down."
	case state.Pass != nil && state.Finish == nil:
		text = "A pass is under way."
	case timer >= 0:
		t := state.Keys[timer].Timer
		if text = "Its timer will wake it at "; t.Reason == record.Backoff {
			text = "Its key is in backoff until "
		}
		text += (t.At + t.Wait).Stamp() + "."
	case s.Loop.Trusting:
		text = "It never compares the count with the spec, so it cannot find the gap by itself."
	default:
		text = "Nothing is queued. It wakes " + s.Loop.Wakes + "."
	}
	return []Link{{At: s.End, Text: text}}
}
