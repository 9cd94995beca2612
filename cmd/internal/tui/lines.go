package tui

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// findLines picks the events that the log shows. A database's controller reads a
// dozen things in each of thousands of passes, which would bury all else: so its
// idle passes are left out, and its routine reads.
func (k *track) findLines() {
	if k.Database != nil || k.IsReal() {
		k.findIdle()
	}
	resting := map[string]bool{} // by actor, whether its latest pass was idle
	for i := range k.Events {
		e := &k.Events[i]
		if e.Type == record.Reconcile {
			resting[e.Actor] = k.idle[e.ID]
		}
		idle := k.idle[e.ID] || k.idle[e.Pass] || e.Type == record.Enqueue && e.Reason == record.Requeue && resting[e.Actor]
		if e.Salient() && !idle && (k.Database == nil || !replay.IsInventory(e)) {
			k.lines = append(k.lines, e.ID)
		}
	}
}

// findDecisiveLines is findLines for a loop that answers "how much". It leaves out
// the decisions that only repeat the last, and of the controllers that carry a
// decision out it keeps only what they change and what goes amiss.
func (k *track) findDecisiveLines() {
	k.idle = map[record.ID]bool{}
	decider := k.Seek(replay.Cursor{}).Decider
	for i, worth := range replay.Weigh(k.Lane) {
		e := &k.Events[i]
		if worth == replay.Repeat && e.Type == record.Reconcile {
			k.idle[e.ID] = true
		}
		routine := slices.Contains([]record.Type{record.Reconcile, record.Read, record.Enqueue, record.Deliver, record.Filter}, e.Type) && !e.Amiss()
		if worth == replay.News && e.Salient() && (!routine || e.Actor == decider && e.Type != record.Deliver) {
			k.lines = append(k.lines, e.ID)
		}
	}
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
