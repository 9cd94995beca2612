package tui

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// findLines picks the events that the log shows. A controller on a timer makes thousands of
// reconciles with a dozen reads in each, which would bury all else.
func (k *laneIndex) findLines() {
	importance := replay.RankEvents(k.Lane)
	k.findIdle(importance)
	decider, multiKind := k.decider, k.findMultiKindListers()
	resting := map[string]bool{} // by actor, whether its latest reconcile was idle
	for i := range k.Events {
		e := &k.Events[i]
		if e.Type == record.Reconcile {
			resting[e.Actor] = k.idle[i]
		}
		switch {
		case !e.Salient() || importance[i] != replay.Significant || k.isIdle(e):
		case e.Type == record.Enqueue && e.Reason == record.Requeue && resting[e.Actor]:
		case replay.IsInventory(e) && multiKind[e.Actor]:
		case decider != "" && isRoutine(e) && (e.Actor != decider || e.Type == record.Deliver):
			// If one controller computes the amount, the controllers that carry it out are shown only when they change
			// something.
		default:
			k.lines = append(k.lines, e.ID)
		}
	}
}

// isRoutine reports whether an event is a routine step of a controller, such as a read or an enqueue.
func isRoutine(e *record.Event) bool {
	return slices.Contains([]record.Type{record.Reconcile, record.Read, record.Enqueue, record.Deliver, record.Filter}, e.Type) && !e.IsAnomaly()
}

// findMultiKindListers returns the actors that list several kinds in one reconcile. The log leaves out their correct lists.
// It keeps the list of a controller that has only one, because that list is the controller's whole input.
func (k *laneIndex) findMultiKindListers() map[string]bool {
	multiKind, last := map[string]bool{}, map[string]*record.Event{}
	for i := range k.Events {
		if e := &k.Events[i]; replay.IsInventory(e) {
			if before := last[e.Actor]; before != nil && before.Reconcile == e.Reconcile && before.Kind != e.Kind {
				multiKind[e.Actor] = true
			}
			last[e.Actor] = e
		}
	}
	return multiKind
}

// isIdle reports whether an event is an idle reconcile, or part of one.
func (k *laneIndex) isIdle(e *record.Event) bool {
	return k.idle[e.ID-1] || e.Reconcile != 0 && k.idle[e.Reconcile-1]
}

// findIdle marks the reconciles that only repeat a decision. It also marks a reconcile that a timer triggered, that
// wrote and logged nothing, and that had no step since the previous reconcile began. So the first reconcile after a
// disturbance is kept, even if it does nothing.
func (k *laneIndex) findIdle(importance []replay.Importance) {
	k.idle = make([]bool, len(k.Events))
	since, began := map[record.ID]record.Time{}, map[string]record.Time{}
	for i := range k.Events {
		switch e := &k.Events[i]; {
		case e.Type == record.Reconcile:
			before, again := began[e.Actor]
			if again && isTimer(k.Event(e.Cause)) {
				since[e.ID] = before
			}
			began[e.Actor], k.idle[i] = e.At, importance[i] == replay.Repeat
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
