package diagnosis

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// averted describes a fault that hit the controller under test but did no harm, or
// returns "". This distinguishes a working fix from a lane in which nothing
// happened.
func (d *Diagnosis) averted() string {
	if !d.unharmed() {
		return ""
	}
	crash := first(d.firstEvents(), d.own(record.Crash))
	overlaps := func(f *record.Finding) bool { return f.To > crash.At && f.From-crash.At <= crash.Wait }
	switch safeguard, _ := d.safeguard(); {
	case crash == nil, safeguard == "" && slices.ContainsFunc(d.Findings, overlaps):
		return safeguard
	case safeguard == "":
		return "its " + record.ExitNoun(crash.Reason) + " at " + d.run.When(crash.At) + " did no harm"
	default:
		return "it " + record.ExitVerb(crash.Reason) + " at " + d.run.When(crash.At) + ", and " + safeguard
	}
}

func (d *Diagnosis) unharmed() bool {
	return d.Verdict() != record.Failed && !slices.ContainsFunc(d.Findings, func(f *record.Finding) bool { return f.Mistake != 0 && !f.Aside })
}

// firstEvents returns the lane's first events, up to searchLimit.
func (d *Diagnosis) firstEvents() []record.Event {
	return d.lane.Events[:min(len(d.lane.Events), searchLimit)]
}

// safeguard describes the first thing that kept a fault from doing harm, and
// returns its event.
func (d *Diagnosis) safeguard() (string, *record.Event) {
	events := d.firstEvents()
	if text, e := d.markedSafeguard(); e != nil {
		return text, e
	}
	if text, e := d.refusal((*record.Event).IsWrite); e != nil {
		return text, e
	}
	if read := first(events, func(e *record.Event) bool { return d.own(record.Read)(e) && e.Wait >= record.Late }); read != nil {
		return fmt.Sprintf("its next reconcile waited %s for the cache to catch up", read.Wait), read
	}
	if read := first(events, d.ignoredMiscount); read != nil {
		return fmt.Sprintf("its cache gave a wrong count %s, and it did not act on that", record.Times(count(events, d.ignoredMiscount))), read
	}
	if repeat := first(events, func(e *record.Event) bool { return d.own(record.Deliver)(e) && e.Reason == record.Repeated }); repeat != nil {
		return d.datedChange(repeat) + " arrived twice, which did no harm", repeat
	}
	return "", nil
}

// markedSafeguard describes the first event that a part or the controller under
// test marked as a safeguard.
func (d *Diagnosis) markedSafeguard() (string, *record.Event) {
	e := first(d.firstEvents(), func(e *record.Event) bool { return e.Safeguard && (e.Type == record.Plant || d.lane.Owns(e.Actor)) })
	switch {
	case e == nil:
		return "", nil
	case e.Type == record.Remark:
		return fmt.Sprintf("at %s %s %s", d.run.When(e.At), d.who(e), e.Text), e
	default:
		return fmt.Sprintf("at %s %s %s", d.run.When(e.At), e.Name, e.Text), e
	}
}

// refusal describes the first matching call that the API server rejected without
// an injected fault, and returns its reply.
func (d *Diagnosis) refusal(of match) (string, *record.Event) {
	refused := func(e *record.Event) bool {
		return d.own(record.Reply)(e) && of(e) && e.Error != "" && e.Fault == 0 && e.Peer == ""
	}
	e := first(d.firstEvents(), refused)
	if e == nil {
		return "", nil
	}
	n := count(d.firstEvents(), func(other *record.Event) bool {
		return refused(other) && other.Error == e.Error && other.Verb == e.Verb
	})
	if n == 1 {
		return fmt.Sprintf("the API server rejected its %s of %s at %s (%s)", e.Verb, e.Name, d.run.When(e.At), e.Error), e
	}
	return fmt.Sprintf("the API server rejected %d of its %s calls (%s)", n, e.Verb, e.Error), e
}

// ignoredMiscount reports whether an event is a count from a cache that was well behind, in a
// reconcile that wrote nothing of that kind.
func (d *Diagnosis) ignoredMiscount(e *record.Event) bool {
	reconcile := d.lane.Event(e.Reconcile)
	if !d.own(record.Read)(e) || e.Reason != record.FromCache || e.Read.Value == e.Read.Truth || e.Read.Age < record.Late || reconcile == nil {
		return false
	}
	return !slices.ContainsFunc(d.steps(reconcile), func(step *record.Event) bool { return step.IsWrite() && step.Kind == e.Kind })
}

// firstNotableAction says what the controller under test first did, in a lane
// where nothing went wrong.
func (d *Diagnosis) firstNotableAction() string {
	switch action := first(d.lane.Events, d.isNotableAction); {
	case action == nil:
		return ""
	case action.Type == record.Plant:
		return fmt.Sprintf("at %s %s", d.run.When(action.At), join(" ", action.Name, action.Text))
	default:
		reconcile := d.reconcileOf(action)
		when, waker := d.run.When(reconcile.At), d.waker(reconcile)
		if delivery := d.wakingEvent(reconcile); delivery != nil {
			if v := d.lane.Version(delivery.Version); v != nil && d.run.When(v.At) == when {
				waker = d.changeNoun(delivery) // without its time, which would be a repeat
			}
		}
		return fmt.Sprintf("at %s %s triggered a reconcile, which %s", when, waker, d.changeVerb(action))
	}
}

func (d *Diagnosis) isNotableAction(e *record.Event) bool {
	return e.Notable && e.At >= record.Late && (e.Type == record.Plant && e.Cause == 0 || d.own(record.Change)(e) && d.reconcileOf(e) != nil)
}
