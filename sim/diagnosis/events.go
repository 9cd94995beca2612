package diagnosis

import (
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// searchLimit is how many events a search looks through from its starting event,
// so that a question costs no more in a long lane than in a short one.
const searchLimit = 20_000

type match func(*record.Event) bool

func first(events []record.Event, is match) *record.Event {
	for i := range events {
		if is(&events[i]) {
			return &events[i]
		}
	}
	return nil
}

func last(events []record.Event, is match) *record.Event {
	for i := len(events) - 1; i >= 0; i-- {
		if is(&events[i]) {
			return &events[i]
		}
	}
	return nil
}

func count(events []record.Event, is match) (n int) {
	for i := range events {
		if is(&events[i]) {
			n++
		}
	}
	return n
}

// during returns the events from one time to another, ends included.
func (d *Diagnosis) during(from, to record.Time) []record.Event {
	events := d.lane.Events
	i := sort.Search(len(events), func(i int) bool { return events[i].At >= from })
	j := sort.Search(len(events), func(i int) bool { return events[i].At > to })
	return events[i:max(i, j)]
}

func (d *Diagnosis) before(e *record.Event) []record.Event {
	return d.lane.Events[max(e.ID-searchLimit, 0) : e.ID-1]
}

func (d *Diagnosis) after(e *record.Event) []record.Event {
	return d.lane.Events[e.ID:min(int(e.ID)+searchLimit, len(d.lane.Events))]
}

func (d *Diagnosis) between(a, b *record.Event) []record.Event {
	return d.lane.Events[a.ID:max(b.ID-1, a.ID)]
}

// own matches the events of a type whose actor is the controller under test.
func (d *Diagnosis) own(t record.Type) match {
	return func(e *record.Event) bool { return e.Type == t && d.lane.Owns(e.Actor) }
}

func isAction(e *record.Event) bool { return e.Type == record.Action }

func isTakeover(e *record.Event) bool { return e.Type == record.Elect && e.Reason == record.Acquired }

// steps returns a reconcile's own events, in order, with the changes that it made and any crash that cut it short.
func (d *Diagnosis) steps(reconcile *record.Event) (steps []*record.Event) {
	rest := d.after(reconcile)
	for i := range rest {
		e := &rest[i]
		if e.Actor != reconcile.Actor {
			continue
		}
		if e.Reconcile == reconcile.ID || e.Type == record.Crash || e.Type == record.Pause || e.Type == record.Change && d.reconcileOf(e) == reconcile {
			steps = append(steps, e)
		}
		if e.Type == record.Crash || e.Type == record.Done && e.Reconcile == reconcile.ID {
			break
		}
	}
	return steps
}

// callOf returns the call that brought an event about directly, or nil.
func (d *Diagnosis) callOf(e *record.Event) *record.Event {
	for ; e != nil && e.Type != record.Reconcile && e.Type != record.Action; e = d.lane.Event(e.Cause) {
		if e.Type == record.Call {
			return e
		}
	}
	return nil
}

// reconcileOf returns the reconcile that made a change, or nil if none did.
func (d *Diagnosis) reconcileOf(change *record.Event) *record.Event {
	if call := d.lane.Event(change.Cause); call != nil && call.Type == record.Call && call.Actor == change.Actor {
		return d.lane.Event(call.Reconcile)
	}
	return nil
}

// firstMissedChange returns the first change that a stale read should have shown,
// or nil. For a wrong count it prefers a creation or a deletion, because an update
// does not change a count.
func (d *Diagnosis) firstMissedChange(read *record.Event) *record.Event {
	missing := func(e *record.Event) bool {
		return e.Type == record.Change && e.Kind == read.Kind && e.ID < read.ID && (read.Name == "" || e.Name == read.Name)
	}
	events := d.during(read.At-read.Read.Age, read.At)
	if read.Read.Value != read.Read.Truth {
		if e := first(events, func(e *record.Event) bool { return missing(e) && (e.Verb != record.Modified || d.beginsDeletion(e)) }); e != nil {
			return e
		}
	}
	return first(events, missing)
}

func (d *Diagnosis) beginsDeletion(change *record.Event) bool {
	v := d.lane.Version(change.Version)
	return v != nil && v.Deleting
}

// stopOf returns the event that stopped or set back the watch of e, provided that
// the watch has delivered nothing on time since then.
func (d *Diagnosis) stopOf(e *record.Event) *record.Event {
	previous := last(d.before(e), func(p *record.Event) bool {
		onTime := p.Type == record.Cache && p.Reason == record.Watched && p.Wait < record.Late
		onWatch := p.Type == record.WatchStop || p.Type == record.WatchOn && p.Wait > 0 || onTime
		return onWatch && p.Actor == e.Actor && p.Kind == e.Kind
	})
	if previous == nil || previous.Type == record.Cache {
		return nil
	}
	// With a constant delay no event is ever on time, so the stop must also overlap
	// the period for which this event was delayed.
	late := e.Wait
	if e.Read != nil {
		late = e.Read.Age
	}
	if previous.Wait != 0 && previous.Wait < e.At-late-previous.At {
		return nil
	}
	return previous
}

// failedDelivery returns the first event in which a change failed to reach a controller's handlers, or nil.
func (d *Diagnosis) failedDelivery(change *record.Event) *record.Event {
	return first(d.after(change), func(e *record.Event) bool {
		return e.Version == change.Version && (e.Type == record.Drop || e.Type == record.Lose || e.Type == record.Filter || e.Type == record.HeldBack)
	})
}
