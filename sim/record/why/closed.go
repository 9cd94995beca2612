package why

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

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
		return obstacle + ", but " + how
	}
	if late := first(events, func(e *record.Event) bool {
		return s.own(record.Cache)(e) && e.Wait >= record.Late && s.matters(e) != nil && e.ID < pass.ID
	}); late != nil {
		return fmt.Sprintf("%s took %s to reach it", s.noun(s.matters(late)), late.Wait)
	}
	if slow := first(events, func(e *record.Event) bool { return s.own(record.Call)(e) && e.Reason == record.Stalled }); slow != nil {
		return fmt.Sprintf("%s, but a %s took %s", how, slow.Verb, slow.Wait)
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
