package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// whyUnaccounted says why no status came to name what an event made, or went on naming it.
func (s *story) whyUnaccounted(origin *record.Event) string {
	switch {
	case origin == nil:
		return ""
	case origin.Type == record.Change && origin.Verb == record.Deleted:
		return s.whyNoCleanup(origin)
	case origin.Type == record.Change:
		return fmt.Sprintf("at %s %s wrote a status without it, from a copy that was out of date", s.run.When(origin.At), origin.Actor)
	}
	cause := s.interruption(origin)
	if expired := first(s.Events[origin.ID:], func(e *record.Event) bool {
		return e.Reason == record.Forgotten && (e.Name == origin.Name || e.Cause == origin.Cause)
	}); expired != nil {
		cause += fmt.Sprintf(", and when it tried again at %s, %s", s.run.When(expired.At), expired.Text)
	}
	if blind := first(s.Events[origin.ID:], func(e *record.Event) bool {
		return e.Reason == record.FromCloud && e.Read.Stale && e.Verb == "list"
	}); blind != nil {
		cause += fmt.Sprintf(", and its search at %s came too soon to show it", s.run.When(blind.At))
	}
	return cause
}

// interruption says what came between a call's taking effect and its being recorded.
func (s *story) interruption(effect *record.Event) string {
	call, deed := s.Event(effect.Cause), "creating "+effect.Name
	if effect.Verb == record.Sent {
		deed = "sending " + effect.Name
	}
	if call == nil || s.Event(call.Pass) == nil {
		return ""
	}
	for i := range s.Events[effect.ID:] {
		switch e := &s.Events[int(effect.ID)+i]; {
		case e.Type == record.Call && e.Kind == record.Cloud && e.Verb == call.Verb && e.Name == call.Name && s.clusterOf(e) == s.clusterOf(call):
			if e.Actor != call.Actor {
				return fmt.Sprintf("%s made the same call as %s, before that had been recorded", e.Actor, call.Actor)
			}
			return fmt.Sprintf("the pass at %s read a status that did not show %s", s.run.When(e.At), effect.Name)
		case e.Actor != call.Actor:
		case e.Type == record.Crash && len(s.unrecorded(effect, e)) > 1:
			return fmt.Sprintf("it crashed at %s, having created %s and recorded none of them", s.run.When(e.At), decl.And(s.unrecorded(effect, e)))
		case e.Type == record.Crash:
			return fmt.Sprintf("it crashed at %s, between %s and recording that", s.run.When(e.At), deed)
		case e.Type == record.Reply && e.Pass == call.Pass && e.Error != "" && e.Kind == record.Cloud:
			return fmt.Sprintf("at %s its call succeeded in %s, and it was told %s", s.run.When(effect.At), deed, e.Error)
		case e.Type == record.Reply && e.Pass == call.Pass && e.Error != "":
			return fmt.Sprintf("after %s at %s, its status write failed with %s", deed, s.run.When(effect.At), e.Error)
		}
	}
	if twin := last(s.Events[:effect.ID], func(e *record.Event) bool { return isCloudCall(e) && e.Name == call.Name && e.Actor != call.Actor }); twin != nil {
		return fmt.Sprintf("%s made the same call as %s, before that had been recorded", call.Actor, twin.Actor)
	}
	return fmt.Sprintf("after %s at %s, it never recorded that", deed, s.run.When(effect.At))
}

// unrecorded names what a cluster was given from one creation until a crash, with no word of it in its status.
func (s *story) unrecorded(creation, crash *record.Event) (names []string) {
	events, cluster := s.Events[creation.ID-1:crash.ID], s.clusterOf(creation)
	for i := range events {
		switch e := &events[i]; {
		case inCloud(record.Added)(e) && s.clusterOf(e) == cluster:
			names = append(names, e.Name)
		case e.Type == record.Change && e.Kind == record.SpecKind && e.Name == cluster:
			names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(e.Text, name) })
		}
	}
	return names
}

// replayAfter returns a crash that came just as a drift ended, and the answer from a
// token that the repeated call then got. Both are nil unless there were both.
func (s *story) replayAfter(d drift) (crash, replay *record.Event) {
	if crash = last(s.during(gap{from: d.to, to: d.to}), s.own(record.Crash)); crash != nil && d.closer != nil {
		replay = first(s.Events[crash.ID:], func(e *record.Event) bool { return e.Reason == record.Replayed && e.Name == d.closer.Name })
	}
	if replay == nil {
		return nil, nil
	}
	return crash, replay
}

// whyNoCleanup says why a cluster that has gone left a resource behind.
func (s *story) whyNoCleanup(removal *record.Event) string {
	at, after := s.run.When(removal.At), s.Events[removal.ID:]
	if action := s.Ancestor(removal, record.Action); action != nil && action.Name == "removeFinalizer" {
		return strings.TrimSuffix(fmt.Sprintf("someone removed the finalizer at %s, before the cleanup was done: %s", at, failures(s.Events[:removal.ID])), ": ")
	}
	lost := first(after, func(e *record.Event) bool {
		return (e.Type == record.Lose || e.Type == record.Drop) && e.Version == removal.Version && s.Owns(e.Actor)
	})
	handling := func(match func(*record.Event) bool) *record.Event {
		return first(after, func(e *record.Event) bool {
			pass := s.Event(e.Pass)
			return match(e) && pass != nil && s.Event(pass.Cause) != nil && s.Event(pass.Cause).Version == removal.Version
		})
	}
	switch failed := handling(isCloudFailure); {
	case lost != nil && lost.Reason == record.Down:
		return fmt.Sprintf("the cluster's deletion at %s came while it was down, and a restart lists only what exists", at)
	case lost != nil:
		return fmt.Sprintf("the cluster's deletion at %s never reached it, and a resync visits only what exists", at)
	case failed != nil:
		return fmt.Sprintf("its one try at cleaning up failed with %s, and nothing is left to retry for", failed.Error)
	case handling(isCloudCall) != nil:
		return fmt.Sprintf("its cleanup after the cluster's deletion at %s was cut short, and nothing is left to retry for", at)
	default:
		return fmt.Sprintf("nothing cleaned up after the cluster's deletion at %s", at)
	}
}

// failures words the calls to the cloud that failed, or returns "".
func failures(events []record.Event) string {
	latest := last(events, isCloudFailure)
	if latest == nil {
		return ""
	}
	n := count(events, func(e *record.Event) bool { return isCloudFailure(e) && e.Error == latest.Error })
	if n == 1 {
		return fmt.Sprintf("its %s failed with %s", latest.Verb, latest.Error)
	}
	return fmt.Sprintf("%d calls failed with %s", n, latest.Error)
}

// whyAdrift says why a drift has not ended.
func (s *story) whyAdrift(d drift) string {
	events := s.during(d.gap)
	own := func(t record.Type) func(*record.Event) bool {
		return func(e *record.Event) bool {
			return e.Type == t && (s.Owns(e.Actor) || s.Loop.Actuator != record.CloudActuator)
		}
	}
	crash, done, call := last(s.Events, own(record.Crash)), last(events, own(record.Done)), last(events, isCloudCall)
	switch failed := failures(events); {
	case crash != nil && crash.Wait > s.End-crash.At:
		return "it has been down since " + s.run.When(crash.At)
	case done != nil && done.Error != "" && !strings.HasPrefix(done.Error, "the cloud"):
		cut := failed
		if crash != nil && crash.At >= d.from {
			cut = "it crashed at " + s.run.When(crash.At)
		}
		return strings.TrimPrefix(cut+", and now each pass fails: "+done.Error, ", and now ")
	case call == nil:
		since := "it went out of sync at " + s.run.When(d.from)
		if d.opener != nil && d.opener.Kind == record.Cloud {
			since = fmt.Sprintf("the change to %s at %s was no event", d.opener.Name, s.run.When(d.from))
		}
		if n := count(events, own(record.Reconcile)); n > 0 {
			return fmt.Sprintf("%s, and of %s since, none has asked the cloud", since, passes(n))
		}
		return since + ", and nothing has woken it since"
	case failed != "" && done != nil && done.Error != "" && first(s.Events[done.ID:], own(record.Enqueue)) == nil:
		return failed + ", and it has given up"
	case failed != "":
		return failed + ", and it is still trying"
	}
	if read := last(events, func(e *record.Event) bool { return e.Reason == record.FromCloud }); read != nil && read.Read.Stale {
		return fmt.Sprintf("its last read, at %s, was behind the truth", s.run.When(read.At))
	}
	return "it last called the cloud at " + s.run.When(call.At)
}
