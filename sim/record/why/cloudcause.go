package why

import (
	"cmp"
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
		if passes := count(events, own(record.Reconcile)); passes > 0 {
			return fmt.Sprintf("%s, and of %s since, none has asked the cloud", since, plural(passes, "pass", "passes"))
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

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// whatTookTime says what a drift that ended had waited for, and what it came through.
func (s *story) whatTookTime(d drift) string {
	events := s.during(d.gap)
	var causes []string
	if slow := first(events, func(e *record.Event) bool { return isCloudCall(e) && e.Reason == record.Stalled }); slow != nil {
		causes = append(causes, s.heldUp(slow, d))
	}
	if pass := first(events, s.own(record.Reconcile)); pass != nil && s.Fleet != nil {
		if due := s.Event(pass.Cause); due != nil && pass.At-due.At-due.Wait > (d.to-d.from)/3 {
			causes = append(causes, fmt.Sprintf("its key waited %s for a worker", pass.At-due.At-due.Wait))
		}
	}
	if held := waitedForRateLimit(events); held >= (d.to-d.from)/10 && held > 0 {
		causes = append(causes, fmt.Sprintf("its API calls waited %s in all for its own rate limit", held))
	}
	provisioning, took := s.provisioning(d)
	order := ""
	if crash := last(s.during(gap{to: d.to}), s.own(record.Crash)); crash != nil && crash.Wait >= d.from-crash.At {
		// What time the provisioning leaves is all that the crash can have cost.
		ordinary := took >= (d.to-d.from)/5*4
		if ordinary {
			causes = append(causes, provisioning)
		}
		if how := s.survived(crash, events); how != "" || !ordinary && s.setBack(crash, d) {
			causes = append(causes, "it crashed at "+s.run.When(crash.At)+how)
			if failure := last(events, isCloudFailure); failure != nil && failure.ID < crash.ID {
				order = "before that, "
			}
		}
	}
	if failed := failures(events); failed != "" {
		causes = append(causes, order+failed+s.retryWait(events, d))
	}
	if len(causes) > 0 {
		return strings.Join(causes, "; ")
	}
	if call := first(events, isCloudCall); call != nil && d.opener != nil && d.opener.Kind == record.Cloud {
		if pass := s.Event(call.Pass); pass != nil && s.Event(pass.Cause) != nil {
			return fmt.Sprintf("the change was no event, and it next asked the cloud at %s, woken by %s", s.run.When(pass.At), s.Event(pass.Cause).Reason.Waker())
		}
	}
	if took >= (d.to-d.from)/2 {
		return provisioning
	}
	return ""
}

// provisioning returns for how much of one cluster's drift the cloud was making
// something ready, and says so.
func (s *story) provisioning(d drift) (text string, took record.Time) {
	if d.clusters > 1 {
		return "", 0
	}
	events, until, n := s.during(d.gap), d.from, 0
	for i := range events {
		if ready := &events[i]; inCloud(record.Modified)(ready) && ready.Text == "is ready" && s.Event(ready.Cause) != nil {
			took, until, n = took+ready.At-max(until, s.Event(ready.Cause).At), ready.At, n+1
		}
	}
	if n == 0 {
		return "", 0
	}
	return fmt.Sprintf("the cloud took %s to provision %s", took, record.Plural(n, "resource")), took
}

// setBack reports whether a crash cost a drift much: a tenth of it with no pass, or failed passes.
func (s *story) setBack(crash *record.Event, d drift) bool {
	after := s.during(gap{from: max(crash.At, d.from), to: d.to})
	next := first(after, func(e *record.Event) bool { return e.ID > crash.ID && s.own(record.Reconcile)(e) })
	return next == nil || next.At-max(crash.At, d.from) >= (d.to-d.from)/10 ||
		first(after, func(e *record.Event) bool { return s.endsPass(e) && e.Error != "" }) != nil
}

// heldUp says what a slow call cost: how many other passes began while it lasted.
func (s *story) heldUp(slow *record.Event, d drift) string {
	end := d.to
	if reply := first(s.Events[slow.ID:], func(e *record.Event) bool { return e.Pass == slow.Pass && e.Kind == record.Cloud }); reply != nil {
		end = reply.At
	}
	text := fmt.Sprintf("one call held a worker for %s", end-slow.At)
	if d.clusters > 1 && first(s.during(gap{from: slow.At + 1, to: end - 1}), s.own(record.Reconcile)) == nil {
		text += ", and no other pass began meanwhile"
	}
	return text
}

func waitedForRateLimit(events []record.Event) (total record.Time) {
	for i := range events {
		if events[i].Type == record.Throttle {
			total += events[i].Wait
		}
	}
	return total
}

// survived says how a controller picked up its work after a crash, as a clause to
// append, or returns "" if there was none to pick up.
func (s *story) survived(crash *record.Event, events []record.Event) string {
	next := first(events, func(e *record.Event) bool {
		return e.ID > crash.ID && (e.Reason == record.Replayed || inCloud(record.Deleted)(e) || e.Reason == record.FromCloud && e.Verb == "list")
	})
	switch {
	case next == nil:
		return ""
	case next.Reason == record.Replayed:
		return ", and its repeated call was answered with " + next.Name
	case first(events, inCloud(record.Deleted)) != nil:
		return ", and the finalizer kept the cluster until it had cleaned up"
	default:
		return ", and then searched for what it had done"
	}
}

// retryWait words the wait that followed the last failure.
func (s *story) retryWait(events []record.Event, d drift) string {
	if trips := count(events, turned(record.Tripped)); trips > 0 {
		return fmt.Sprintf(", and its circuit breaker opened %s", times(trips))
	}
	timers := slices.DeleteFunc(slices.Clone(events), func(e record.Event) bool {
		return e.Type != record.Enqueue || e.Reason != record.Backoff || e.At+e.Wait > d.to
	})
	if len(timers) == 0 {
		return ""
	}
	if longest := slices.MaxFunc(timers, func(a, b record.Event) int { return cmp.Compare(a.Wait, b.Wait) }); longest.Wait >= (d.to-d.from)/10 {
		return fmt.Sprintf(", and its backoff grew to %s", longest.Wait)
	}
	return ""
}
