package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// chain follows an event's causes back to the timeline, or to a timer.
func (s *story) chain(e *record.Event) []Link {
	const longest = 24
	var links []Link
	var faults []record.ID
	for subject, effect := e, e; e != nil && len(links) < longest; {
		if e.Fault != 0 {
			faults = append(faults, e.Fault)
		}
		if e.Type == record.Cache && e.Wait >= record.Late {
			if stop := s.stopOf(e); stop != nil {
				faults = append(faults, stop.ID)
			}
		}
		next := s.Event(e.Cause)
		if e.Type == record.Reconcile {
			links = append(links, slices.DeleteFunc(s.pass(e, &faults), func(k Link) bool { // a call rests on no read that came after it
				return effect.Type == record.Call && k.Event > effect.ID && s.Event(k.Event).Type == record.Read
			})...)
			var skipped *Link
			if next, skipped = s.skipRepeats(e); skipped != nil {
				links = append(links, s.link(s.Event(e.Cause), s.tell(s.Event(e.Cause), false)), *skipped)
			}
		} else if text := s.tell(e, e == subject); text != "" {
			link := s.link(e, text)
			if e == subject { // a wait is told as it begins, and not as it ends
				link.At = e.At
			}
			links = append(links, link)
		}
		effect, e = e, next
	}
	if e != nil {
		links = append(links, s.link(e, "The chain goes further back from here."))
	}
	return append(links, s.faults(faults, links)...)
}

// faults names the timeline entries behind some faults, unless links has already.
func (s *story) faults(ids []record.ID, links []Link) []Link {
	var named []Link
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		action := s.Ancestor(s.Event(id), record.Action)
		if action != nil && !slices.ContainsFunc(slices.Concat(links, named), func(k Link) bool { return k.Event == action.ID }) {
			named = append(named, s.link(action, "The fault was in the timeline: "+action.Text+"."))
		}
	}
	return named
}

// skipRepeats looks back from a pass that a timer of its own woke. If three or
// more in a row were, it returns the first of the run, with a link for the rest.
func (s *story) skipRepeats(pass *record.Event) (*record.Event, *Link) {
	wake := s.Event(pass.Cause)
	if wake == nil || wake.Reason != record.Backoff && wake.Reason != record.Requeue {
		return wake, nil
	}
	n, earliest := 0, pass
	for w := wake; w != nil && w.Reason == wake.Reason; w = s.Event(earliest.Cause) {
		previous := s.Ancestor(w, record.Reconcile)
		if previous == nil {
			break
		}
		n, earliest = n+1, previous
	}
	if n < 3 {
		return wake, nil
	}
	text := fmt.Sprintf("%d passes had followed each other like that, each setting the timer for the next.", n)
	if wake.Reason == record.Backoff {
		text = fmt.Sprintf("%d passes in a row had failed, each adding to the wait.", n)
	}
	return earliest, &Link{earliest.At, earliest.ID, text + " The first began here."}
}

// pass says what a pass went by, and what was wrong with that.
func (s *story) pass(pass *record.Event, faults *[]record.ID) []Link {
	steps := s.steps(pass)
	links := s.frozen(pass, steps, faults)
	if heard := s.heard(pass, record.ID(len(s.Events))); heard != "" {
		links = append(links, s.link(pass, "That pass had these answers. "+heard))
	}
	for i := range steps {
		switch e := &steps[i]; {
		case e.Pass != pass.ID:
		case e.Kind == record.Cloud && e.Type == record.Read:
			links = append(links, s.link(e, s.tellCloud(e)))
		case e.Kind == record.Postgres && !e.IsWrite() || e.Reason == record.FromCollector:
			*faults = append(*faults, e.Fault)
		case e.Type == record.Read && e.Verb == "get" && !e.Read.Stale:
			links = append(links, s.overruled(e, steps[len(steps)-1].At)...)
		case e.Type == record.Read && (e == s.countIn(pass) || e.Verb == "get"):
			links = append(links, s.link(e, "That pass "+s.reading(e)+"."))
			links = append(links, s.lacked(e, faults)...)
		case e.Type == record.Reply && e.Error != "" && len(links) < 4:
			links = append(links, s.link(e, s.tell(e, true)))
			*faults = append(*faults, e.Fault)
		case e.Fault != 0 && !slices.Contains(*faults, e.Fault):
			links = append(links, s.link(e, fmt.Sprintf("Its %s took %s.", e.Verb, e.Wait)))
			*faults = append(*faults, e.Fault)
		}
	}
	return links
}

// overruled mentions the spec that a pass read, if that had changed by a time.
func (s *story) overruled(read *record.Event, by record.Time) []Link {
	edit := first(s.during(gap{from: read.At, to: by}), func(e *record.Event) bool { return e.Type == record.Change && s.edits[e.Version] != nil })
	if edit == nil || read.Kind != record.SpecKind || len(read.Read.Versions) == 0 || s.Version(read.Read.Versions[0]) == nil {
		return nil
	}
	state := s.Version(read.Read.Versions[0]).State
	return []Link{s.link(read, fmt.Sprintf("That pass read a spec of %s, which %s overruled while it worked.", state, s.precise(edit)))}
}

func (s *story) reading(e *record.Event) string {
	r := e.Read
	counted := "counted " + record.Plural(int(r.Value), e.Kind)
	switch {
	case e.Reason == record.FromSensor:
		return fmt.Sprintf("counted %s %s, from a sample %s old; the truth was %s %s of %s",
			record.Number(r.Value), e.Name, r.Age, record.Number(r.Truth), e.Name, record.Plural(int(s.actuated.At(e.At)), "Pod"))
	case e.Verb == "get":
		return fmt.Sprintf("read an old version of %s from its cache", e.Name)
	case e.Reason == record.FromServer:
		return counted + ", live from the API server"
	case r.Value != r.Truth:
		return fmt.Sprintf("%s in %s, while the store held %s", counted, s.staleCache(e), record.Number(r.Truth))
	case e.Wait > 0:
		return fmt.Sprintf("waited %s for its cache, and %s", e.Wait, counted)
	default:
		return counted + " in its cache, which was right"
	}
}

// lacked names the first change that a stale read should have shown.
func (s *story) lacked(read *record.Event, faults *[]record.ID) []Link {
	if read.Reason != record.FromCache || read.Read.Value == read.Read.Truth && read.Verb != "get" {
		return nil
	}
	change := first(s.during(gap{from: read.At - read.Read.Age, to: read.At}), func(e *record.Event) bool {
		return e.Type == record.Change && e.Kind == read.Kind && e.ID < read.ID && (s.moves[e.Version] != nil || s.edits[e.Version] != nil)
	})
	if change == nil {
		return nil
	}
	text := "The cache lacked " + s.thing(change)
	if cached := first(s.Events[read.ID:], func(e *record.Event) bool {
		return e.Type == record.Cache && e.Actor == read.Actor && e.Version == change.Version
	}); cached != nil {
		text += ", which did not reach it until " + s.run.Stamp(cached.At)
	}
	if stop := s.stopOf(read); stop != nil {
		*faults = append(*faults, stop.ID)
	}
	return []Link{s.link(change, text+".")}
}

// stopOf returns what had stopped or set back the watch that an event is on, if
// nothing had come by it on time since.
func (s *story) stopOf(e *record.Event) *record.Event {
	previous := last(s.Events[:e.ID-1], func(p *record.Event) bool {
		onWatch := p.Type == record.WatchStop || p.Type == record.WatchOn && p.Wait > 0 || p.Type == record.Cache && p.Reason == record.Watched && p.Wait < record.Late
		return onWatch && p.Actor == e.Actor && p.Kind == e.Kind
	})
	if previous == nil || previous.Type == record.Cache {
		return nil
	}
	// Under a standing delay nothing is ever on time, so the stop must also have
	// lasted into the time that this event is late by.
	late := e.Wait
	if e.Read != nil {
		late = e.Read.Age
	}
	if over := previous.Wait != 0 && previous.Wait < e.At-late-previous.At; over {
		return nil
	}
	return previous
}
