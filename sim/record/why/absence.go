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
	have, want := record.Number(s.output.At(s.End)), record.Number(s.setpoint.At(s.End))
	question := fmt.Sprintf("Why is the count %s%s and not %s at %s?", have, s.of(), want, s.run.Stamp(s.End))
	misstep := s.misstep(g.from)
	if misstep != nil && misstep == s.opener(g) && first(s.during(g), s.own(record.Reconcile)) == nil {
		return []Explanation{{question, s.chain(misstep)}} // nothing is absent: the controller has only just made the gap
	}
	var links []Link
	if s.actuated.At(s.End) == s.setpoint.At(s.End) {
		links = s.ailments(g)
	} else {
		links = s.news(g)
		links = slices.Concat(links, s.since(g, links), s.waiting(links))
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
		faults = append(faults, opener.ID)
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
			if stop := s.stopOf(e); stop != nil {
				*faults = append(*faults, stop.ID)
			}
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
	case s.Loop.Unwatched:
		links = append(links, s.link(change, "It "+unwatched+", so no event was sent."))
	case len(s.Loop.Watches) == 0:
		links = append(links, s.link(change, s.Name+" watches nothing, so no event told it."))
	case !slices.Contains(s.Loop.Watches, change.Kind):
		links = append(links, s.link(change, fmt.Sprintf("%s does not watch %ss, so no event told it.", s.Name, change.Kind)))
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
	switch {
	case pass == nil:
		return []Link{{At: g.from, Text: fmt.Sprintf("%s has made no pass since %s.", s.Name, s.run.Stamp(g.from))}}
	case s.Loop.Trusting:
		return append(s.deeds(events), s.lastFailure(g, said)...)
	}
	var faults []record.ID
	text := fmt.Sprintf("%s has made %s since %s. The last began here.", s.Name, passes(count(events, s.own(record.Reconcile))), s.run.Stamp(g.from))
	links := append([]Link{s.link(pass, text)}, s.pass(pass, &faults)...)
	return append(links, s.faults(faults, said)...)
}

// deeds says how the first few events that a controller acted on moved the count.
func (s *story) deeds(events []record.Event) []Link {
	const most = 4
	var links []Link
	for i := range events {
		pass := &events[i]
		told := s.Event(pass.Cause)
		if !s.own(record.Reconcile)(pass) || told == nil || len(links) == most {
			continue
		}
		steps, by := s.steps(pass), 0
		for j := range steps {
			if s.own(record.Change)(&steps[j]) {
				by += replay.Effect(s.Lane, &steps[j])
			}
		}
		if by != 0 {
			to := s.actuated.At(steps[len(steps)-1].At)
			links = append(links, s.link(pass, fmt.Sprintf("Acting on “%s”, it took the count from %s to %s.", s.Subject(told), record.Number(to-float64(by)), record.Number(to))))
		}
	}
	return links
}

// lastFailure tells of the last pass to have failed in a gap, if any did.
func (s *story) lastFailure(g gap, said []Link) []Link {
	failed := func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" && e.Pass != 0 }
	done := last(s.during(g), failed)
	if done == nil {
		return nil
	}
	var faults []record.ID
	pass := s.Event(done.Pass)
	links := []Link{s.link(pass, fmt.Sprintf("%s of %s failed. The last began here.", passes(count(s.during(g), failed)), s.Name))}
	links = append(links, s.pass(pass, &faults)...)
	return append(links, s.faults(faults, said)...)
}

// pending words the timer that a key waits on, or returns "".
func (s *story) pending() string {
	state := s.state()
	i := slices.IndexFunc(state.Keys, func(k replay.Key) bool { return k.Timer != nil })
	if i < 0 {
		return ""
	}
	t := state.Keys[i].Timer
	text := "waits on its timer until "
	if t.Reason == record.Backoff {
		text = "is in backoff until "
	}
	text += s.run.Stamp(t.At + t.Wait)
	if tick := state.NextTick(s.Loop.Period); tick < t.At+t.Wait {
		text += ", though the resync at " + s.run.Stamp(tick) + " comes first"
	}
	return text
}

// waiting says what, if anything, will make the controller act next.
func (s *story) waiting(said []Link) []Link {
	state := s.state()
	text := "Nothing is queued. It wakes " + s.Loop.Wakes + "."
	switch pending := s.pending(); {
	case state.Down != nil:
		return append([]Link{s.link(state.Down, s.Name+" crashed, and is still down.")}, s.faults([]record.ID{state.Down.ID}, said)...)
	case state.Paused != nil:
		return append([]Link{s.link(state.Paused, s.Name+" froze, and has not gone on.")}, s.faults([]record.ID{state.Paused.ID}, said)...)
	case state.Pass != nil && state.Finish == nil:
		text = "A pass is under way."
	case pending != "":
		text = "Its key " + pending + "."
	case s.Loop.Trusting:
		text = "It never compares the count with the spec, so it cannot find the gap by itself."
	}
	return []Link{{At: s.End, Text: text}}
}
