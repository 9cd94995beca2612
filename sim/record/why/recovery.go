package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// holdup is something that kept a gap open, and for how long.
type holdup struct {
	lasted record.Time
	words  string
}

// howClosed says what kept a gap open longest or, if nothing much did, what
// closed it.
func (s *story) howClosed(g gap) string {
	events := s.during(g)
	holdups := append(s.worldHoldups(g), s.processHoldups(g)...)
	if pass, waited, until := s.blockedBefore(g); pass != nil { // nothing within the gap can have started this wait
		holdups = slices.Insert(holdups, 0, holdup{until - g.from, fmt.Sprintf("its pass at %s waited %s for its cache to catch up", s.run.When(pass.At), waited)})
	}
	write := last(events, func(e *record.Event) bool {
		return e.Type == record.Change && s.moves[e.Version] != nil && s.passOf(e) != nil
	})
	var how string
	switch {
	case write == nil:
		how = s.howHealed(g)
	case write.Actor != s.Name:
		how = write.Actor + " did the work"
	default:
		pass := s.passOf(write)
		how = s.howWoken(pass)
		holdups = slices.Concat(holdups, s.newsHoldups(gap{from: g.from, to: pass.At}, pass, how), s.workHoldups(gap{from: g.from, to: write.At}, pass))
		if restraint := s.restraint(s.Events[pass.ID:]); restraint != "" && pass.At-g.from < record.Late {
			how = restraint
		}
	}
	// Causes come before their consequences in the list, so one that explains
	// most of the longest wait is preferred to that wait.
	longest := slices.MaxFunc(append(holdups, holdup{}), func(a, b holdup) int { return cmp.Compare(a.lasted, b.lasted) }).lasted
	for _, h := range holdups {
		if h.lasted > 0 && h.lasted >= longest/2 && h.lasted >= (g.to-g.from)/4 {
			return h.words
		}
	}
	return how
}

// blockedBefore returns the pass that was already waiting for its cache when a
// gap opened, how long it waited in all and until when; or nil.
func (s *story) blockedBefore(g gap) (pass *record.Event, waited, until record.Time) {
	if pass = last(s.during(gap{to: g.from - 1}), s.own(record.Reconcile)); pass == nil {
		return nil, 0, 0
	}
	for _, e := range s.steps(pass) {
		if e.Pass == pass.ID && e.Type == record.Read && e.Reason == record.FromCache && e.Wait > 0 {
			waited, until = waited+e.Wait, e.At
		}
	}
	if until-g.from < record.Late {
		return nil, 0, 0
	}
	return pass, waited, min(until, g.to)
}

// worldHoldups are the waits that no controller could have shortened.
func (s *story) worldHoldups(g gap) []holdup {
	var holdups []holdup
	events := s.during(g)
	for i := range events {
		switch e := &events[i]; {
		case e.Type == record.Plant && e.Reason == record.Outage:
			holdups = append(holdups, s.outageHoldup(g, e))
		case e.Type == record.Plant && e.Reason == record.Revived:
			holdups = append(holdups, holdup{e.At - g.from, fmt.Sprintf("%s was dead until %s", e.Name, s.run.When(e.At))})
		case e.Type == record.Change && e.Actor == record.NodeController && s.moves[e.Version] != nil:
			holdups = append(holdups, holdup{e.At - g.from, "the dead node's Pod counted until " + s.noun(e)})
		case e.Type == record.Change && e.Actor == record.Scheduler && s.run.Output != actuated:
			if v := s.Version(e.Version); v != nil && s.bornAt(v.UID) >= g.from {
				holdups = append(holdups, holdup{e.At - s.bornAt(v.UID), fmt.Sprintf("%s had no node until %s", e.Name, s.run.When(e.At))})
			}
		}
	}
	return holdups
}

// outageHoldup is the wait for the API server to come back. It lasted no time
// for a controller that was down or without a watch throughout, and tried nothing.
func (s *story) outageHoldup(g gap, over *record.Event) holdup {
	h := holdup{over.At - g.from, "the API server was down until " + s.run.When(over.At)}
	back := first(s.during(gap{from: over.At, to: g.to}), s.own(record.WatchOn))
	if back == nil {
		return h
	}
	refused := func(e *record.Event) bool { return s.own(record.Reply)(e) && e.Error != "" }
	if back.Reason != record.Outage && first(s.during(gap{from: g.from, to: over.At}), refused) == nil {
		return holdup{}
	}
	h.words += ", and its watch until " + s.run.When(back.At)
	return h
}

func (s *story) bornAt(uid int64) record.Time {
	return s.Versions[slices.IndexFunc(s.Versions, func(v record.Version) bool { return v.UID == uid })].At
}

// newsHoldups are what kept the controller from knowing of a gap, up to the
// pass that closed it, which was woken as how says.
func (s *story) newsHoldups(g gap, pass *record.Event, how string) []holdup {
	var holdups []holdup
	events := s.during(g)
	if start := last(s.Events[:pass.ID], s.own(record.Start)); start != nil {
		if list := last(events, func(e *record.Event) bool { return s.own(record.Reply)(e) && e.Pass == 0 }); list != nil && list.At >= start.At {
			holdups = append(holdups, holdup{g.to - max(g.from, start.At), fmt.Sprintf("it could not fill its cache: its lists failed with %s until %s", list.Error, s.run.When(list.At))})
		}
	}
	if obstacle := s.obstacle(g); obstacle != "" {
		holdups = append(holdups, holdup{g.to - g.from, obstacle + ", but " + how})
	}
	for i := range events {
		change := &events[i]
		if change.Type != record.Change || s.matters(change) == nil || !slices.Contains(s.Loop.Watches, change.Kind) {
			continue
		}
		switch cached := first(s.Events[change.ID:], func(e *record.Event) bool { return s.own(record.Cache)(e) && e.Version == change.Version }); {
		case cached != nil && cached.ID < pass.ID && cached.Wait >= record.Late:
			holdups = append(holdups, holdup{cached.Wait, fmt.Sprintf("%s took %s to reach it", s.noun(change), cached.Wait)})
		case (cached == nil || cached.ID > pass.ID) && g.to-change.At >= record.Late:
			holdups = append(holdups, holdup{g.to - change.At, fmt.Sprintf("%s was still on its way when %s", s.noun(change), how)})
		}
		break
	}
	return holdups
}

// workHoldups are what kept a controller that knew of a gap from closing it.
func (s *story) workHoldups(g gap, pass *record.Event) []holdup {
	var holdups []holdup
	events := s.during(g)
	if refused := first(events, func(e *record.Event) bool { return s.own(record.Reply)(e) && e.Error != "" && e.Pass != 0 }); refused != nil {
		holdups = append(holdups, holdup{g.to - refused.At, s.howRetried(refused, pass, events)})
	}
	slow, waited := holdup{}, holdup{}
	for i := range events {
		if e := &events[i]; s.own(record.Call)(e) && e.Wait >= record.Late {
			slow = holdup{slow.lasted + e.Wait, fmt.Sprintf("its calls took %s each", e.Wait)}
		} else if s.own(record.Read)(e) && e.Wait > waited.lasted {
			waited = holdup{e.Wait, fmt.Sprintf("a read waited %s for its cache to catch up", e.Wait)}
		}
	}
	if wake := s.Event(pass.Cause); wake != nil && wake.Reason == record.Watched && wake.Wait > 0 {
		holdups = append(holdups, holdup{wake.Wait, s.howWoken(pass)})
	}
	return append(holdups, slow, waited)
}

// howRetried tells how a controller got from a failed call to the pass that worked.
func (s *story) howRetried(refused, pass *record.Event, events []record.Event) string {
	wake := s.Event(pass.Cause)
	switch {
	case refused.Error == alreadyExists:
		return fmt.Sprintf("the name %s was taken until %s", refused.Name, s.run.When(pass.At))
	case wake != nil && wake.Reason == record.Backoff:
		failures := count(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" })
		return fmt.Sprintf("after %s it slept %s in backoff, until %s", record.Plural(failures, "failure"), wake.Wait, s.run.When(pass.At))
	default:
		return fmt.Sprintf("its %s failed with %s, until %s", refused.Verb, refused.Error, s.howWoken(pass))
	}
}

// howHealed explains a gap that closed with no write of any controller.
func (s *story) howHealed(g gap) string {
	events := s.during(g)
	if closer := last(events, func(e *record.Event) bool { return e.Type == record.Change && s.matters(e) != nil }); closer != nil && closer.At == g.to {
		return s.noun(closer) + " happened to close the gap"
	}
	switch n := count(events, func(e *record.Event) bool { return e.Reason == record.Restarted }); n {
	case 0:
		return ""
	case 1:
		return "the kubelet restarted Postgres, and the controller had nothing to do"
	default:
		return fmt.Sprintf("the kubelet restarted Postgres %s, and the controller had nothing to do", times(n))
	}
}

// howWoken says what started a pass.
func (s *story) howWoken(pass *record.Event) string {
	wake := s.Event(pass.Cause)
	if wake == nil {
		return fmt.Sprintf("its pass at %s found the gap", s.run.When(pass.At))
	}
	switch change := s.Ancestor(wake, record.Change); {
	case wake.Reason == record.Listed:
		return fmt.Sprintf("it found the gap when it started, at %s", s.run.When(pass.At))
	case wake.Reason == record.Commanded:
		return "it did as it was told"
	case change == nil || !slices.Contains([]record.Reason{record.Watched, record.Repeated, record.Reordered}, wake.Reason):
		return fmt.Sprintf("%s at %s found the gap", wake.Reason.Waker(), s.run.When(pass.At))
	case wake.Type == record.Deliver:
		return "it acted on " + s.noun(change)
	case wake.Wait > 0:
		return fmt.Sprintf("it let %s wait %s for others, and made one pass for all", s.noun(change), wake.Wait)
	default:
		if read := s.countIn(pass); read != nil && read.Reason == record.FromServer {
			return s.noun(change) + " woke it, and it counted live"
		}
		return s.noun(change) + " woke it"
	}
}

// recovery explains a gap that closed: what closed it, and what became of the
// news meanwhile.
func (s *story) recovery(g gap) []Explanation {
	closer := s.Event(s.output[s.output.Index(g.to)].Cause)
	if edit := s.setpoint[s.setpoint.Index(g.to)]; edit.At == g.to && edit.Cause != 0 {
		closer = s.Event(edit.Cause)
	}
	if closer == nil {
		return nil
	}
	answers := []Explanation{{fmt.Sprintf("Why did it take from %s to %s to get to %s%s?", s.run.Stamp(g.from), s.run.Stamp(g.to), record.Number(s.setpoint.At(g.to)), s.of()), s.chain(closer)}}
	if opener := s.opener(g); opener != nil && !slices.ContainsFunc(answers[0].Links, func(k Link) bool { return k.Event == opener.ID }) {
		news := s.news(g)
		if pass, waited, _ := s.blockedBefore(g); pass != nil {
			news = append(news, s.link(pass, fmt.Sprintf("The pass that began here waited %s for its cache, and no other could start meanwhile.", waited)))
		}
		answers = append(answers, Explanation{"Why not sooner?", append(news, s.lastFailure(g, news)...)})
	}
	return answers
}
