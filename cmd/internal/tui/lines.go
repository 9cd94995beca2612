package tui

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// findLines picks the events that the log shows. A database's controller reads a
// dozen things in each of thousands of passes, which would bury all else: so its
// idle passes are left out, and its routine reads.
func (k *track) findLines() {
	if k.Database != nil {
		k.findIdle()
	}
	resting := map[string]bool{} // by actor, whether its latest pass was idle
	for i := range k.Events {
		e := &k.Events[i]
		if e.Type == record.Reconcile {
			resting[e.Actor] = k.idle[e.ID]
		}
		idle := k.idle[e.ID] || k.idle[e.Pass] || e.Type == record.Enqueue && e.Reason == record.Requeue && resting[e.Actor]
		if e.Salient() && !idle && (k.Database == nil || !isInventory(e)) {
			k.lines = append(k.lines, e.ID)
		}
	}
}

// isInventory reports whether an event is a list that was prompt and right.
func isInventory(e *record.Event) bool {
	return e.Type == record.Read && e.Verb == "list" && !e.Read.Stale && e.Wait == 0
}

// findIdle finds the passes that a timer woke, that changed nothing, and that had
// nothing new to see: there was no step since the pass before began. The first look
// after a disturbance is thus kept, even if it does nothing about it.
func (k *track) findIdle() {
	k.idle = map[record.ID]bool{}
	since, began := map[record.ID]record.Time{}, map[string]record.Time{}
	for i := range k.Events {
		switch e := &k.Events[i]; {
		case e.Type == record.Reconcile:
			before, again := began[e.Actor]
			if wake := k.Event(e.Cause); again && (wake == nil || wake.Reason == record.Resync || wake.Reason == record.Tick || wake.Reason == record.Requeue) {
				since[e.ID] = before
			}
			began[e.Actor] = e.At
		case e.IsWrite():
			delete(since, e.Pass)
		case e.Type == record.Done:
			before, quiet := since[e.Pass]
			if next, _ := slices.BinarySearch(k.steps, before+1); quiet && e.Error == "" && (next == len(k.steps) || k.steps[next] > e.At) {
				k.idle[e.Pass] = true
			}
			delete(since, e.Pass)
		}
	}
}
