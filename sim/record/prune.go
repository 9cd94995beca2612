package record

import (
	"cmp"
	"slices"
)

// A controller on a timer makes millions of reconciles that read, find nothing to do and end. A
// long lane leaves those out. Whether a reconcile is idle is known only once it is over, so its
// events are recorded, and pruned a batch at a time.
const (
	pruneBatch = 4096
	// recentEvents is how many of the latest events are never pruned, because a future
	// reconcile may refer to them.
	recentEvents = 512
	// A lane keeps briefIdle or fullIdle idle events from its start, and
	// idleAfterAction more after each timeline action.
	briefIdle, fullIdle = 20_000, 100_000
	idleAfterAction     = 5_000
)

type pruner struct {
	// pruned counts the events that pruning has already examined. nextPrune is the
	// number of events at which it runs again.
	pruned, nextPrune int
	// idleLeft is how many more idle events may be kept. None are kept once the lane
	// has idleLimit events.
	idleLeft, idleLimit int
	// restraints are what last held each controller's decision back.
	restraints map[string]Reason
	keep       []bool
}

func (r *Recorder) startPruning() {
	r.idleLeft, r.idleLimit = fullIdle, min(fullIdle, r.budget/4/eventSize)
	if r.detail == Brief {
		r.idleLeft, r.idleLimit = briefIdle, min(briefEvents/2, r.idleLimit)
	}
	r.nextPrune = r.batch() + recentEvents
}

func (r *Recorder) batch() int { return min(pruneBatch, r.budget/8/eventSize) }

// find returns the index of an event in a slice that is sorted by ID, or -1.
func find(events []Event, id ID) int {
	n := len(events)
	if n == 0 || id < events[0].ID || id > events[n-1].ID {
		return -1
	}
	if guess := n - 1 - int(events[n-1].ID-id); guess >= 0 && events[guess].ID == id {
		return guess
	}
	i, found := slices.BinarySearchFunc(events, id, func(e Event, id ID) int { return cmp.Compare(e.ID, id) })
	if !found {
		return -1
	}
	return i
}

// event returns the event with an ID, or nil if it was not kept.
func (r *Recorder) event(id ID) *Event {
	if i := find(r.lane.Events, id); i >= 0 {
		return &r.lane.Events[i]
	}
	return nil
}

// prune leaves out the idle events of the last batch.
func (r *Recorder) prune() {
	batch := r.lane.Events[r.pruned:]
	keep := r.markBusy(batch)
	n, keeping := r.pruned, true
	for i := range batch {
		e := &batch[i]
		if e.Type == Action {
			r.idleLeft = max(r.idleLeft, idleAfterAction)
		}
		if !keep[i] && (e.Reconcile == 0 && e.Type != Reconcile || i == 0) { // a reconcile is kept whole, or not at all
			keeping = r.idleLeft > 0 && n < r.idleLimit
		}
		switch {
		case keep[i]:
		case keeping:
			r.idleLeft--
		default:
			r.lane.IdleOmitted++
			r.used -= e.size()
			continue
		}
		r.lane.Events[n] = *e
		n++
	}
	clear(r.lane.Events[n:])
	r.lane.Events = r.lane.Events[:n]
	r.pruned = max(n-recentEvents, r.pruned)
	r.nextPrune = n + r.batch()
}

// markBusy marks the events of a batch that are not idle. These are the recent
// events and those that are not routine. If a reconcile contains such an event or
// was triggered by one, all its events and its trigger are marked too.
func (r *Recorder) markBusy(batch []Event) []bool {
	r.keep = append(r.keep[:0], make([]bool, len(batch))...)
	keep := r.keep
	mark := func(id ID) {
		if i := find(batch, id); i >= 0 {
			keep[i] = true
		}
	}
	now := Time(r.kernel.Now())
	for i := range batch {
		e := &batch[i]
		busy := i >= len(batch)-recentEvents || !e.routine()
		if !busy {
			busy = r.noteDecision(e)
		}
		if busy || r.triggeredByChange(e) || e.Wait > now-e.At {
			keep[i] = true
			mark(e.Reconcile)
		}
	}
	for i := len(batch) - 1; i >= 0; i-- {
		if e := &batch[i]; keep[i] && (e.Type == Reconcile || e.Type == Enqueue && e.Reason == Sampled) {
			mark(e.Cause)
		}
	}
	for i := range batch {
		if reconcile := batch[i].Reconcile; reconcile != 0 && !keep[i] {
			at := find(batch, reconcile)
			keep[i] = at < 0 && r.event(reconcile) != nil || at >= 0 && keep[at]
		}
	}
	return keep
}

// noteDecision remembers the reason that limited a decision, and reports whether
// it differs from that of the previous decision. It ignores other events.
func (r *Recorder) noteDecision(e *Event) bool {
	if e.Type != Decide || r.restraints[e.Actor] == e.Reason {
		return false
	}
	if r.restraints == nil {
		r.restraints = map[string]Reason{}
	}
	r.restraints[e.Actor] = e.Reason
	return true
}

// triggeredByChange reports whether an event queues a key, or begins a reconcile, because something happened.
func (r *Recorder) triggeredByChange(e *Event) bool {
	if e.Type == Reconcile {
		e = r.event(e.Cause)
	}
	if e == nil || e.Type != Enqueue {
		return e != nil && e.Type == Deliver && !e.routine()
	}
	cause := r.event(e.Cause)
	return cause != nil && !cause.routine()
}

// Close ends the recording. If any events were omitted, it renumbers the events
// from 1. So call it after everything else that stores an event ID in the lane.
func (r *Recorder) Close() {
	if r == nil {
		return
	}
	l := r.lane
	l.Bytes = r.used
	if int(r.last) == len(l.Events) {
		return
	}
	ids := make([]ID, len(l.Events))
	for i := range l.Events {
		ids[i] = l.Events[i].ID
	}
	// A reference to an omitted event becomes zero if it is a cause, and the previous
	// kept event if it is a position.
	l.eachID(func(id *ID, isPosition bool) {
		i, found := slices.BinarySearch(ids, *id)
		switch {
		case found:
			*id = ID(i + 1)
		case isPosition:
			*id = ID(i)
		default:
			*id = 0
		}
	})
	r.last = ID(len(l.Events))
}

// eachID visits every reference to an event in the lane.
func (l *Lane) eachID(visit func(id *ID, isPosition bool)) {
	causes := func(ids ...*ID) {
		for _, id := range ids {
			if *id != 0 {
				visit(id, false)
			}
		}
	}
	for i := range l.Events {
		e := &l.Events[i]
		causes(&e.ID, &e.Cause, &e.Reconcile, &e.Fault)
	}
	for _, s := range l.Series {
		for i := range s {
			causes(&s[i].Cause)
		}
	}
	for i := range l.Violations {
		causes(&l.Violations[i].Event)
	}
	for i := range l.Findings {
		f := &l.Findings[i]
		causes(&f.Opened, &f.Closed, &f.Mistake)
		for j := range f.Causes {
			causes(&f.Causes[j])
		}
		for j := range f.Waits {
			causes(&f.Waits[j].Cause)
		}
	}
	for i := range l.StatusRows {
		visit(&l.StatusRows[i].After, true)
	}
	for i := range l.Entities {
		e := &l.Entities[i]
		for j := range e.States {
			visit(&e.States[j].After, true)
		}
		for _, s := range e.Gauges {
			for j := range s {
				visit(&s[j].Cause, true)
			}
		}
	}
	for _, link := range l.Links {
		for j := range link.States {
			visit(&link.States[j].After, true)
		}
	}
	for i := range l.Spans {
		causes(&l.Spans[i].Began, &l.Spans[i].Ended)
	}
}
