package tui

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// findLines picks the events that the log shows. A controller on a timer makes thousands of
// reconciles with a dozen reads in each, which would bury all else.
func (k *track) findLines() {
	worth := replay.RankEvents(k.Lane)
	k.findIdle(worth)
	decider, surveys := k.decider, k.findSurveys()
	resting := map[string]bool{} // by actor, whether its latest reconcile was idle
	for i := range k.Events {
		e := &k.Events[i]
		if e.Type == record.Reconcile {
			resting[e.Actor] = k.idle[i]
		}
		switch {
		case !e.Salient() || worth[i] != replay.Significant || k.isIdle(e):
		case e.Type == record.Enqueue && e.Reason == record.Requeue && resting[e.Actor]:
		case replay.IsInventory(e) && surveys[e.Actor]:
		case decider != "" && isMachinery(e) && (e.Actor != decider || e.Type == record.Deliver):
			// Beside a controller that decides how much, those that carry it out matter only for what they change.
		default:
			k.lines = append(k.lines, e.ID)
		}
	}
}

// isMachinery reports whether an event is only a controller going about its work.
func isMachinery(e *record.Event) bool {
	return slices.Contains([]record.Type{record.Reconcile, record.Read, record.Enqueue, record.Deliver, record.Filter}, e.Type) && !e.IsAnomaly()
}

// findSurveys returns the actors that list several kinds in one reconcile. A list that is right
// is then no news, whereas it is the whole of what a controller with one list goes by.
func (k *track) findSurveys() map[string]bool {
	surveys, last := map[string]bool{}, map[string]*record.Event{}
	for i := range k.Events {
		if e := &k.Events[i]; replay.IsInventory(e) {
			if before := last[e.Actor]; before != nil && before.Reconcile == e.Reconcile && before.Kind != e.Kind {
				surveys[e.Actor] = true
			}
			last[e.Actor] = e
		}
	}
	return surveys
}

// isIdle reports whether an event is an idle reconcile, or part of one.
func (k *track) isIdle(e *record.Event) bool {
	return k.idle[e.ID-1] || e.Reconcile != 0 && k.idle[e.Reconcile-1]
}

// findIdle finds the reconciles that only repeat a decision. It also finds those that a timer woke,
// that changed and said nothing, and that had nothing new to see: there was no step since the one
// before began. The first reconcile after a disturbance is thus kept, even if it does nothing.
func (k *track) findIdle(worth []replay.Importance) {
	k.idle = make([]bool, len(k.Events))
	since, began := map[record.ID]record.Time{}, map[string]record.Time{}
	for i := range k.Events {
		switch e := &k.Events[i]; {
		case e.Type == record.Reconcile:
			before, again := began[e.Actor]
			if again && isTimer(k.Event(e.Cause)) {
				since[e.ID] = before
			}
			began[e.Actor], k.idle[i] = e.At, worth[i] == replay.Repeat
		case e.IsWrite() || e.Type == record.Decide || e.Type == record.Remark || e.Type == record.Read && e.IsAnomaly():
			delete(since, e.Reconcile)
		case e.Type == record.Done:
			before, quiet := since[e.Reconcile]
			next, _ := slices.BinarySearch(k.steps, before+1)
			if quiet && e.Error == "" && (next == len(k.steps) || k.steps[next] > e.At) {
				k.idle[e.Reconcile-1] = true
			}
			delete(since, e.Reconcile)
		}
	}
	k.hasIdle = slices.Contains(k.idle, true)
}

func isTimer(wake *record.Event) bool {
	return wake == nil || wake.Reason == record.Resync || wake.Reason == record.Tick || wake.Reason == record.Requeue
}
