package why

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// alerted says which alerts fired and when, or returns "" if the scenario has none.
func alerted(r *record.Recording, l *record.Lane) string {
	var fired []string
	for _, i := range inOrderOfFiring(l) {
		fired = append(fired, r.Alerts[i].Name+" at "+r.When(l.Alerts[i].Fired))
	}
	switch {
	case len(l.Alerts) == 0:
		return ""
	case len(fired) == 0:
		return "no alert fired"
	case len(fired) == 1:
		i := inOrderOfFiring(l)[0]
		return fmt.Sprintf("the alert %s fired at %s", r.Alerts[i].Name, r.When(l.Alerts[i].Fired))
	default:
		return "the alerts that fired were " + decl.And(fired)
	}
}

func inOrderOfFiring(l *record.Lane) (places []int) {
	for i, a := range l.Alerts {
		if a.Fired != record.Never {
			places = append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(l.Alerts[a].Fired, l.Alerts[b].Fired) })
	return places
}

// alerts explains each alert's first firing and, if anything was done to the lane, the others' silence.
func (s *story) alerts() (answers []Explanation) {
	for _, i := range inOrderOfFiring(s.Lane) {
		answers = append(answers, s.alert(i, s.Alerts[i].Fired)...)
	}
	var silent []string
	var links []Link
	for i, a := range s.Alerts {
		if a.Fired == record.Never {
			silent, links = append(silent, s.run.Alerts[i].Name), append(append(links, s.unseen(i)...), s.silence(i))
		}
	}
	if silent != nil && first(s.Events, isAction) != nil {
		answers = append(answers, Explanation{"Why did " + decl.And(silent) + " not fire?", append(s.blindSpots(), links...)})
	}
	return answers
}

// alertEvent explains the spell that an alert's event is part of.
func (s *story) alertEvent(e *record.Event) []Explanation {
	if i := slices.IndexFunc(s.run.Alerts, func(a record.Alert) bool { return a.Name == e.Name }); i >= 0 && e.Reason != record.Inactive {
		return s.alert(i, e.At)
	}
	return nil
}

// alert explains how one came to be pending or firing at a time.
func (s *story) alert(place int, at record.Time) []Explanation {
	a, spells := s.run.Alerts[place], s.Alerts[place].Spells
	i := slices.IndexFunc(spells, func(p record.Spell) bool { return p.From <= at && at < p.To })
	if i < 0 {
		return nil
	}
	spell := spells[i]
	x := Explanation{Question: fmt.Sprintf("Why was the alert %s pending at %s?", a.Name, s.run.Stamp(at))}
	if spell.Fired <= at {
		x.Question = fmt.Sprintf("Why did the alert %s fire at %s?", a.Name, s.run.Stamp(spell.Fired))
		text := "It fired"
		if action := first(s.Events, isAction); action != nil && action.At <= spell.From {
			text += fmt.Sprintf(" %s after the timeline's first action", spell.Fired-action.At)
		}
		if a.For > 0 {
			text += fmt.Sprintf(", having held at every scrape for %s", a.For.Exact())
		}
		x.Links = []Link{{At: spell.Fired, Text: text + "."}}
	}
	x.Links = append(x.Links, Link{At: spell.From, Text: fmt.Sprintf("This scrape found that %s, and it began to hold.", spell.Saw)})
	x.Links = append(x.Links, s.evidence(a, spell.From)...)
	return []Explanation{x}
}

// evidence leads from what an alert saw at a scrape back to its cause.
func (s *story) evidence(a record.Alert, at record.Time) []Link {
	before := s.during(gap{to: at})
	switch a.Watch {
	case record.OnErrors:
		if done := last(before, func(e *record.Event) bool { return s.endsPass(e) && e.Error != "" }); done != nil {
			return append([]Link{s.link(done, "The last pass to fail ended in “"+done.Error+"”.")}, s.chain(s.Event(done.Pass))...)
		}
	case record.OnP99:
		var slowest *record.Event
		took := func(done *record.Event) record.Time { return done.At - s.Event(done.Pass).At }
		for i := range before {
			if e := &before[i]; s.endsPass(e) && e.At >= at-a.Window && (slowest == nil || took(e) > took(slowest)) {
				slowest = e
			}
		}
		if slowest != nil {
			return append([]Link{s.link(slowest, fmt.Sprintf("The slowest pass had taken %s.", took(slowest)))}, s.chain(s.Event(slowest.Pass))...)
		}
	case record.OnLongPass:
		if pass := s.oldestOpenPass(before); pass != nil {
			return append([]Link{s.link(pass, "That pass began here.")}, s.holdUp(pass, before)...)
		}
	case record.OnCondition:
		began := last(before, func(e *record.Event) bool {
			return e.Type == record.Alerted && e.Name == a.Name && e.Cause != 0 && s.Event(e.Cause).Type == record.Change
		})
		if began != nil {
			return s.chain(s.Event(began.Cause))
		}
	case record.OnDown:
		if e := last(before, s.isExit); e != nil {
			return s.chain(e)
		}
	}
	return nil
}

func (s *story) isExit(e *record.Event) bool {
	return (e.Type == record.Crash || e.Type == record.Pause) && s.Owns(e.Actor)
}

// oldestOpenPass returns the first of the passes that are under way after some events, or nil.
func (s *story) oldestOpenPass(events []record.Event) *record.Event {
	var open []*record.Event
	for i := range events {
		switch e := &events[i]; {
		case !s.Owns(e.Actor):
		case e.Type == record.Reconcile:
			open = append(open, e)
		case e.Type == record.Done || e.Type == record.Crash:
			open = slices.DeleteFunc(open, func(p *record.Event) bool { return p.ID == e.Pass || e.Type == record.Crash && p.Actor == e.Actor })
		}
	}
	if len(open) == 0 {
		return nil
	}
	return open[0]
}

// holdUp names the call that a pass was waiting on after some events.
func (s *story) holdUp(pass *record.Event, events []record.Event) []Link {
	call := last(events, func(e *record.Event) bool { return e.Pass == pass.ID })
	if call == nil || call.Type != record.Call && call.Type != record.Throttle {
		return nil
	}
	return append([]Link{s.link(call, s.plainly(call))}, s.faults([]record.ID{call.Fault}, nil)...)
}

func (s *story) silence(place int) Link {
	a, got := s.run.Alerts[place], s.Alerts[place]
	if len(got.Spells) == 0 && got.Worst == "" {
		return Link{At: s.End, Text: a.Name + " never had a sample to look at."}
	} else if len(got.Spells) == 0 {
		return Link{At: s.End, Text: fmt.Sprintf("%s never held: %s.", a.Name, got.Worst)}
	}
	length := func(p record.Spell) record.Time { return min(p.To, s.End) - p.From }
	longest := slices.MaxFunc(got.Spells, func(a, b record.Spell) int { return cmp.Compare(length(a), length(b)) })
	until := "the run ended"
	if longest.To != record.Never {
		until = "the scrape at " + s.run.Stamp(longest.To)
	}
	return Link{At: longest.From, Text: fmt.Sprintf("%s was pending from here until %s, and must hold for %s.", a.Name, until, a.For.Exact())}
}

// unseen tells of trouble of the kind that an alert is for, though it never held.
func (s *story) unseen(place int) []Link {
	a := s.run.Alerts[place]
	switch {
	case len(s.Alerts[place].Spells) > 0:
		return nil
	case a.Watch == record.OnDown:
		return slices.Concat(s.unseenExit(), s.idleButUp())
	case a.Watch == record.OnErrors:
		return s.unseenFailure()
	default:
		return nil
	}
}

// nextScrape returns the first to see what happens at a time.
func (s *story) nextScrape(t record.Time) record.Time {
	every := s.run.ScrapeInterval
	return (t + every - 1) / every * every
}

// unseenExit says why the longest crash or pause left no scrape without an answer.
func (s *story) unseenExit() []Link {
	var exit *record.Event
	for i := range s.Events {
		if e := &s.Events[i]; s.isExit(e) && (exit == nil || e.Wait > exit.Wait) {
			exit = e
		}
	}
	if exit == nil {
		return nil
	}
	switch scrape := s.nextScrape(exit.At); {
	case scrape > s.End:
		return []Link{s.link(exit, exit.Actor+" stopped here, after the last scrape.")}
	case exit.Wait <= scrape-exit.At:
		return []Link{s.link(exit, fmt.Sprintf("%s stopped here, and was up again by the next scrape, at %s.", exit.Actor, s.run.Stamp(scrape)))}
	default:
		return []Link{s.link(exit, exit.Actor+" stopped here, but another process went on answering.")}
	}
}

// idleButUp tells of the first scrape to be answered while no process was acting.
func (s *story) idleButUp() []Link {
	if !s.Loop.Elects || s.run.SignalIndex(record.Acting) < 0 {
		return nil
	}
	acting := s.run.Series(s.Lane, record.Acting)
	for _, idle := range record.Stretches(s.End, func(t record.Time) bool { return acting.At(t) == 0 }, acting) {
		if s.nextScrape(idle.From) < idle.To {
			return []Link{{At: idle.From, Text: fmt.Sprintf("No process acted for %s from here, but one that waits for the Lease answers scrapes too.", idle.To-idle.From)}}
		}
	}
	return nil
}

// unseenFailure tells of the first failed pass, if its process crashed before a scrape could count it.
func (s *story) unseenFailure() []Link {
	failed := first(s.Events, func(e *record.Event) bool { return s.endsPass(e) && e.Error != "" })
	if failed == nil {
		return nil
	}
	crash := first(s.Events[failed.ID:], func(e *record.Event) bool { return e.Type == record.Crash && e.Actor == failed.Actor })
	if crash == nil || crash.At > s.nextScrape(failed.At) {
		return nil
	}
	return []Link{s.link(failed, fmt.Sprintf("A pass failed here, but %s stopped before the next scrape, and its counters went with it.", failed.Actor))}
}

// blindSpots say what kept the scrapes from seeing anything, if that lasted to the end.
func (s *story) blindSpots() (links []Link) {
	exit, pass := last(s.Events, s.isExit), s.oldestOpenPass(s.Events)
	switch {
	case exit != nil && last(s.Events[exit.ID:], func(e *record.Event) bool {
		return s.Owns(e.Actor) && (e.Type == record.Start || e.Type == record.Resume || e.Type == record.Reconcile)
	}) == nil && len(s.Loop.Copies) == 0:
		links = []Link{s.link(exit, exit.Actor+" stopped here, and a process that does not run exports nothing: no errors, and no slow passes.")}
	case pass != nil && s.End-pass.At > s.run.ScrapeInterval && !s.isCutShort():
		links = []Link{s.link(pass, "The pass that began here never ended. Until it does it is no error, and is in no histogram.")}
	default:
		return nil
	}
	for i, a := range s.run.Alerts {
		if a.Watch == record.OnCondition && s.Alerts[i].Fired == record.Never && s.Alerts[i].Worst != "" {
			links[0].Text += " The conditions go on saying what was last written."
			break
		}
	}
	return links
}

// hang returns the call that has held up a pass for the last minute of the run or more, or nil.
func (s *story) hang() *record.Event {
	if pass := s.oldestOpenPass(s.Events); pass != nil {
		call := last(s.Events, func(e *record.Event) bool { return e.Pass == pass.ID })
		if call != nil && call.Type == record.Call && call.Wait > s.End-call.At && s.End-call.At >= record.Time(time.Minute) {
			return call
		}
	}
	return nil
}

// isCutShort reports whether the recording lacks the ends of passes that did end.
func (s *story) isCutShort() bool {
	kept := 0
	for i := range s.Events {
		if e := &s.Events[i]; e.Type == record.Reconcile && s.Owns(e.Actor) {
			kept++
		}
	}
	return float64(kept) < s.metric("reconciles")
}
