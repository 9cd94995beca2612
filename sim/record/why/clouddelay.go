package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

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
