package why

import (
	"fmt"
	"slices"
	"strings"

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
		case e.Type == record.Cache && e.Wait >= record.Late:
			return fmt.Sprintf("%s took %s to reach it", noun, e.Wait)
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

// whyStuck explains the last gap, which never closed.
func (s *story) whyStuck(gaps []gap, misstep *record.Event) string {
	g := gaps[len(gaps)-1]
	events := s.during(g)
	if s.actuated.At(s.End) == s.setpoint.At(s.End) {
		return s.whyNotUp()
	}
	if crash := last(s.Events, s.own(record.Crash)); crash != nil && first(s.Events[crash.ID:], s.own(record.Start)) == nil {
		return "it has been down since " + crash.At.String()
	}
	if failure := s.whyFailing(events); failure != "" {
		return failure
	}
	if misstep != nil && misstep.At >= g.from {
		return s.whyMisstep(misstep)
	}
	trustsEvents := first(s.Events, s.own(record.Enqueue)) == nil
	if !trustsEvents {
		if idle := s.whyIdle(events); idle != "" {
			return idle
		}
	}
	obstacle := s.obstacle(g)
	switch {
	case obstacle != "" && trustsEvents && s.ignoredList(events):
		return obstacle + ", and it ignored the list at its restart"
	case obstacle != "" && !trustsEvents:
		return obstacle + ", and nothing woke it afterwards"
	case obstacle != "":
		return obstacle
	default:
		return s.whyUntold(events)
	}
}

func (s *story) ignoredList(events []record.Event) bool {
	return first(events, func(e *record.Event) bool { return s.own(record.Filter)(e) && e.Reason == record.Listed }) != nil
}

// whyUntold explains a gap that met no obstacle on the way to the controller.
func (s *story) whyUntold(events []record.Event) string {
	if crash := first(events, s.own(record.Crash)); crash != nil {
		return fmt.Sprintf("it crashed at %s with the work half done", crash.At)
	}
	change := last(events, func(e *record.Event) bool { return e.Type == record.Change && s.matters(e) != nil })
	switch {
	case change == nil:
		return ""
	case s.Loop.Sensor == "":
		return "it never looks, so it missed " + s.noun(change)
	case len(s.Loop.Watches) == 0:
		return "it has not looked since " + s.noun(change)
	case first(s.Events[change.ID:], func(e *record.Event) bool { return s.own(record.Cache)(e) && e.Version == change.Version }) == nil:
		return s.noun(change) + " was still on its way to it"
	default:
		return "the run ended before it had answered " + s.noun(change)
	}
}

// whyFailing explains a gap whose last attempt to close it failed, or "".
func (s *story) whyFailing(events []record.Event) string {
	failed := func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" }
	done := last(events, failed)
	if done == nil {
		return ""
	}
	call := last(s.Events[:done.ID], func(e *record.Event) bool { return e.Pass == done.Pass && e.Type == record.Reply })
	if call == nil {
		return ""
	}
	failure := fmt.Sprintf("its %s failed with %s", call.Verb, call.Error)
	retry := first(s.Events[done.ID:], func(e *record.Event) bool { return e.Type == record.Enqueue && e.Cause == done.ID })
	switch n := count(events, failed); {
	case first(s.Events, s.own(record.Enqueue)) == nil:
		return fmt.Sprintf("%s at %s, and it never tries again", failure, call.At)
	case last(events, s.own(record.Done)) != done:
		return ""
	case retry != nil:
		return fmt.Sprintf("%s %s, and it is in backoff until %s", failure, times(n), retry.At+retry.Wait)
	default:
		return failure + " " + times(n)
	}
}

// whyIdle explains a gap that the controller's last pass looked at and left, or "".
func (s *story) whyIdle(events []record.Event) string {
	pass := last(events, s.own(record.Reconcile))
	if pass == nil {
		return ""
	}
	steps, read := s.steps(pass), s.countIn(pass)
	if taken := first(steps, func(e *record.Event) bool { return e.Error == "AlreadyExists" }); taken != nil {
		return "the name " + taken.Name + " is still taken"
	}
	switch stale := first(steps, func(e *record.Event) bool { return e.Type == record.Read && e.Pass == pass.ID && e.Read.Stale }); {
	case last(steps, s.own(record.Done)) == nil:
		return fmt.Sprintf("the pass that began at %s has not ended", pass.At)
	case read == nil || first(steps, func(e *record.Event) bool { return s.moves[e.Version] != nil && e.Type == record.Change }) != nil:
		return ""
	case read.Reason == record.FromSensor:
		return fmt.Sprintf("it counts only the %s that are %s", number(read.Read.Value), read.Name)
	case stale != nil:
		return fmt.Sprintf("its last pass, at %s, read a cache %s behind", pass.At, stale.Read.Age)
	case read.Read.Value == s.actuated.At(s.End) && !slices.ContainsFunc(s.setpoint, func(p record.Point) bool { return p.At > pass.At }):
		return fmt.Sprintf("it saw the gap at %s, and held back", pass.At)
	default:
		return ""
	}
}

// whyNotUp explains an output that lags a right count of Pods.
func (s *story) whyNotUp() string {
	const healthy = "Ready"
	latest := map[int64]*record.Version{}
	for i := range s.Versions {
		latest[s.Versions[i].UID] = &s.Versions[i]
	}
	for i := range s.Versions {
		if v := &s.Versions[i]; latest[v.UID] == v && v.Owner != 0 && !v.Terminating && v.State != healthy {
			return fmt.Sprintf("it has all its Pods, but %s has been %s since %s", v.Name, v.State, v.At)
		}
	}
	if fault := last(s.Events, func(e *record.Event) bool { return e.Type == record.Plant && e.Actor == record.World && e.Name != "" }); fault != nil {
		return fmt.Sprintf("no loop has yet noticed what happened to %s at %s", fault.Name, fault.At)
	}
	return ""
}

// howClosed says what closed a gap, and what held that up.
func (s *story) howClosed(g gap) string {
	events := s.during(g)
	write := last(events, func(e *record.Event) bool {
		return e.Type == record.Change && s.moves[e.Version] != nil && s.passOf(e) != nil
	})
	switch {
	case write == nil:
		return s.howHealed(events)
	case write.Actor != s.Name:
		return write.Actor + " did the work"
	}
	pass := s.passOf(write)
	how := s.howWoken(pass, events)
	if obstacle := s.obstacle(gap{from: g.from, to: pass.At}); obstacle != "" {
		if wake := s.ancestor(s.Event(pass.Cause), record.Cache); wake != nil && wake.Wait >= record.Late && s.matters(wake) != nil {
			return obstacle
		}
		return obstacle + ", but " + how
	}
	if restraint := s.restraint(s.Events[pass.ID:]); restraint != "" {
		return restraint
	}
	return how
}

// howHealed explains a gap that closed with no write of any controller.
func (s *story) howHealed(events []record.Event) string {
	restarted := func(e *record.Event) bool {
		return e.Type == record.Plant && e.Actor == record.Kubelet && strings.HasPrefix(e.Text, "restarts")
	}
	if edit := last(events, func(e *record.Event) bool { return e.Type == record.Change && s.edits[e.Version] != nil }); edit != nil && edit.At > events[0].At {
		return s.noun(edit) + " asked for what there already was"
	}
	switch n := count(events, restarted); n {
	case 0:
		return ""
	case 1:
		return "the kubelet restarted Postgres, and the controller had nothing to do"
	default:
		return fmt.Sprintf("the kubelet restarted Postgres %s, and the controller had nothing to do", times(n))
	}
}

func (s *story) howWoken(pass *record.Event, events []record.Event) string {
	wake := s.Event(pass.Cause)
	if wake == nil {
		return fmt.Sprintf("its pass at %s found the gap", pass.At)
	}
	switch wake.Reason {
	case record.Backoff:
		failures := count(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" })
		return fmt.Sprintf("after %s it slept %s in backoff, until %s", record.Plural(failures, "failure"), wake.Wait, pass.At)
	case record.Listed:
		return fmt.Sprintf("it found the gap when it started, at %s", pass.At)
	case record.Resync, record.Tick, record.Requeue, record.Sampled, record.Relisted:
		if first(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" }) != nil {
			return fmt.Sprintf("its calls failed, until %s at %s tried again", wake.Reason.Waker(), pass.At)
		}
		return fmt.Sprintf("%s at %s found the gap", wake.Reason.Waker(), pass.At)
	default:
		return s.howTold(wake, pass)
	}
}

func (s *story) howTold(wake, pass *record.Event) string {
	change := s.ancestor(wake, record.Change)
	switch {
	case change == nil || wake.Reason == record.Commanded:
		return "it did as it was told"
	case change.Actor == record.NodeController:
		return "its Pod counted until " + s.noun(change)
	case wake.Type == record.Deliver:
		return "it acted on " + s.noun(change)
	case wake.Wait > 0:
		return fmt.Sprintf("it let %s wait %s for others, and made one pass for all", s.noun(change), wake.Wait)
	}
	if read := s.countIn(pass); read != nil && read.Reason == record.FromServer {
		return s.noun(change) + " woke it, and it counted live"
	}
	return s.noun(change) + " woke it"
}

// restraint says what kept a controller from doing its work twice, or "".
func (s *story) restraint(events []record.Event) string {
	if n := count(events, func(e *record.Event) bool { return s.own(record.Reply)(e) && e.Error == "AlreadyExists" }); n > 0 {
		return fmt.Sprintf("the API server refused %s as AlreadyExists", record.Plural(n, "repeated create"))
	}
	if read := first(events, func(e *record.Event) bool { return s.own(record.Read)(e) && e.Wait >= record.Late }); read != nil {
		return fmt.Sprintf("its next pass waited %s for the cache to catch up", read.Wait)
	}
	if n := s.idleOnStale(events, s.Name); n > 0 {
		return fmt.Sprintf("its cache showed a gap that was not there %s, and it held back", times(n))
	}
	if repeat := first(s.Events, func(e *record.Event) bool { return s.own(record.Deliver)(e) && e.Reason == record.Repeated }); repeat != nil {
		if change := s.ancestor(repeat, record.Change); change != nil {
			return s.noun(change) + " arrived twice, which changed nothing"
		}
	}
	return ""
}

// idleOnStale counts a controller's passes that saw a false gap in a cache, and
// made no call that could close it.
func (s *story) idleOnStale(events []record.Event, actor string) int {
	return count(events, func(e *record.Event) bool {
		if e.Type != record.Read || e.Actor != actor || e.Reason != record.FromCache || e.Verb == "get" || e.Pass == 0 ||
			e.Read.Value == e.Read.Truth || e.Read.Value == s.setpoint.At(e.At) {
			return false
		}
		return first(s.steps(s.Event(e.Pass)), func(call *record.Event) bool {
			return call.Pass == e.Pass && call.IsWrite() && call.Kind == e.Kind
		}) == nil
	})
}
