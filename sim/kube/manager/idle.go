package manager

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// idle explains the wait when the controller has no work queued.
func (q *holdQuery) idle() record.Hold {
	hold, who, m := q.nextWake(), q.who, q.current
	hold.Idle = true
	next := hold
	reconciled := slices.ContainsFunc(q.tasks, func(t *task) bool { return t.lastBegan >= q.Since && t.loop != nil && !t.last.Wrote })
	switch {
	case !reconciled && q.Kind != nil && len(m.wakesOn) > 0 && !slices.Contains(m.wakesOn, q.Kind):
		kind := q.Kind.Name
		hold.Code, hold.Text, hold.Trouble = "unwatched-kind", "", true
		hold.Words = func(c record.Clock) string {
			return "a change to a " + kind + " does not trigger " + who + ", and " + next.Say(c)
		}
	case reconciled && next.Code != "period" && next.Code != "requeue" && q.tracker.exitAt >= q.Since && slices.Contains(q.tracker.interruptedSubjects, q.subject):
		hold.Code, hold.Text, hold.Option, hold.Cause = "no-action", "", record.Option{}, q.tracker.exit
		hold.Words = q.describeExit(" "+record.ExitVerb(q.exitReason)+" in the middle of a reconcile at ", ", and found nothing to do after its restart")
	case reconciled && next.Code == "no-wake":
		hold.Code, hold.Text = "no-action", ""
		hold.Words = func(c record.Clock) string { return who + " found nothing to do, and " + next.Say(c) }
	case next.Code == "period" && q.lastReconcileStart() >= q.Since:
		hold.Code, hold.Text = "pace", fmt.Sprintf("%s reconciles, every %s, had not yet reached the setpoint", q.whose, record.Time(m.period))
	case reconciled && next.Code == "resync":
		hold.Code, hold.Text, hold.Option = "no-action", who+" reconciled, but did not correct it", record.Option{}
	}
	return hold
}

// nextWake describes what will trigger the next reconcile if no event arrives.
func (q *holdQuery) nextWake() record.Hold {
	hold, expected := q.nextTimer()
	if q.current.events != nil || q.current.polls || q.current.command != nil {
		return hold
	}
	// Another trigger may come first. That is only known when the wait ends.
	waiting, woken, who := hold.Text, q.comingWake(), q.who
	hold.Text, hold.Words = "", func(c record.Clock) string {
		if woken.reason == "" || woken.reason == expected {
			return waiting
		}
		return fmt.Sprintf("nothing triggered %s until %s at %s", who, woken.reason.Waker(), c.When(record.Time(woken.at)))
	}
	return hold
}

// comingWake returns the reconcile that is under way, or else the next.
func (q *holdQuery) comingWake() *wake {
	running := slices.ContainsFunc(q.tasks, func(t *task) bool { return t.running })
	if w := q.tracker.wakes[q.subject]; w == nil || w.reason != "" && !running {
		q.tracker.wakes[q.subject] = &wake{}
	}
	return q.tracker.wakes[q.subject]
}

// nextTimer describes the wait for the controller's next timer, and returns the
// reason for the reconcile that the timer triggers.
func (q *holdQuery) nextTimer() (record.Hold, record.Reason) {
	m := q.current
	var timer *task
	for _, t := range q.tasks {
		if t.loop != nil && t.loop.queue.Timed(t.key) && (timer == nil || t.loop.queue.Due(t.key) < timer.loop.queue.Due(timer.key)) {
			timer = t
		}
	}
	switch who := q.who; {
	case slices.ContainsFunc(q.tasks, func(t *task) bool { return t.running && t.timer == record.Requeue }),
		timer != nil && (m.tick == nil || timer.loop.queue.Due(timer.key) <= m.tick.Due()):
		return record.Hold{Code: "requeue", Text: who + " waited for its requeue timer"}, record.Requeue
	case m.tick != nil && m.polls:
		return record.Hold{Code: "period", Text: who + " waited for its timer", Option: Own(record.Halve("period", record.Time(m.period)))}, ""
	case m.tick != nil:
		return record.Hold{Code: "resync", Text: who + " waited for the resync", Option: Own(record.Halve("resync", record.Time(m.period)))}, record.Resync
	case m.command != nil:
		return record.Hold{Code: "open-loop", Trouble: true, Text: who + " acts only on commands, and never checks the result"}, ""
	case m.events != nil:
		return record.Hold{Code: "events-only", Text: who + " never compares the result with the spec"}, ""
	default:
		return record.Hold{Code: "no-wake", Text: "nothing else triggered " + who}, ""
	}
}
