package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// backups tells how a cluster came to be without its CronJob, and what put that right.
func (s *story) backups() *episode {
	spells := s.spells("backups", isBad)
	if spells == nil {
		return nil
	}
	p, missed := worst(spells), count(s.Events, about(record.Missed))
	x := &episode{open: p.open, question: fmt.Sprintf("What became of the backups from %s?", s.run.Stamp(p.From)), tells: func(e *record.Event) bool {
		return e.At >= p.From && (about(record.Missed, record.Handled)(e) || isSpecChange(e, record.CronJobKind) || hasFailed(e))
	}}
	if s.Values != nil && s.End == s.run.Duration {
		missed = int(s.metric("missedBackups"))
	}
	x.Failed, x.Outcome = p.open || missed > 0, "missed "+record.Plural(missed, "backup")
	if missed == 0 {
		x.Outcome = "missed no backup"
	}
	isHandler, unheard := about(record.Handled), "a change to a child is no create, update or resume, so no handler ran"
	repair := last(s.within(p), func(e *record.Event) bool { return isSpecChange(e, record.CronJobKind) && s.passOf(e) != nil })
	switch {
	case p.open:
		x.Outcome, x.Cause = fmt.Sprintf("%s: since %s %s", x.Outcome, s.run.When(p.From), p.text), cmp.Or(s.hindrance(p), unheard)
	case repair == nil:
	case s.hindrance(p) != "":
		x.Cause = fmt.Sprintf("the CronJob was wrong for %s, as %s", p.To-p.From, s.hindrance(p))
	default:
		pass := s.passOf(repair)
		handler, wake := first(s.steps(pass), isHandler), s.Event(pass.Cause)
		by := "its watch on children"
		if handler != nil {
			by = "its" + handler.Text[len("runs its"):]
		} else if wake != nil && wake.Reason == record.Requeue {
			by = "its timer"
		}
		if x.Cause = fmt.Sprintf("%s put the CronJob right after %s", by, p.To-p.From); handler != nil && p.To-p.From >= record.Late {
			x.Cause = fmt.Sprintf("%s until %s, when %s did", unheard, s.run.When(p.To), by)
		}
	}
	return x
}

// access tells why a cluster's Login and Proxy were not running with the Secret's password.
func (s *story) access() *episode {
	spells := s.spells("access", isBad)
	if spells == nil {
		return nil
	}
	p := worst(spells)
	events := s.within(p)
	isChild := func(e *record.Event) bool {
		return isSpecChange(e, record.LoginKind) || isSpecChange(e, record.ProxyKind)
	}
	rotation := last(events, func(e *record.Event) bool { return isSpecChange(e, record.SecretKind) })
	x := &episode{open: p.open, over: p.To, question: fmt.Sprintf("Why were applications locked out from %s?", s.run.Stamp(p.From)), tells: func(e *record.Event) bool {
		return e.At >= p.From && (about(record.Deferred, record.Refused)(e) || isChild(e) || e == rotation || hasFailed(e))
	}}
	x.Failed, x.Outcome = p.open, fmt.Sprintf("locked out for %s at the longest", p.To-p.From)
	if p.open {
		x.Outcome = fmt.Sprintf("%s since %s", p.text, s.run.When(p.From))
	}
	refused, write := last(events, about(record.Refused)), first(events, func(e *record.Event) bool { return isChild(e) && s.passOf(e) != nil })
	var wake *record.Event
	if write != nil {
		wake = s.Event(s.passOf(write).Cause)
	}
	heard := rotation != nil && slices.ContainsFunc(events, func(e record.Event) bool {
		return e.Type == record.Enqueue && s.Ancestor(&e, record.Change) == rotation
	})
	switch {
	case s.hindrance(p) != "":
		x.Cause = s.hindrance(p)
	case refused != nil:
		x.Cause = fmt.Sprintf("children started before what they depend on and failed %s, and the last backoff, of %s, was %s", times(count(events, about(record.Refused))), refused.Name, refused.Wait)
	case rotation != nil && rotation.Verb != record.Deleted && !heard && (s.Fleet == nil || !s.Fleet.Abridged):
		if x.Cause = "no cluster owns the Secret and nothing maps it to its users, so its change woke no one"; wake != nil {
			x.Cause += " until " + wake.Reason.Waker()
		}
	case first(events, about(record.Deferred)) != nil:
		x.Cause = "each child waited for what it depends on, and started at its first try"
	}
	return x
}
