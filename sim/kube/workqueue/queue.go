package workqueue

import (
	"time"

	"github.com/loopsim/loopsim/sim"
)

// Priority orders the keys that are due. The classic queue ignores it.
type Priority int

// The priorities. Low is for objects that were listed and have not changed.
const (
	Normal Priority = 0
	Low    Priority = -100
)

// Item is a key as a worker takes it.
type Item[K comparable] struct {
	Key      K
	Priority Priority
	// Cause is that of the Add that made the key due.
	Cause sim.Cause
}

// Queue is what the two queues have in common.
type Queue[K comparable] interface {
	// Add makes a key due after a time. It reports false if that changed
	// nothing, because the key was to be due by then anyway.
	Add(key K, after time.Duration, p Priority) bool
	// Get takes the next key that is due and not processing, if there is one.
	Get() (Item[K], bool)
	// Done ends the processing of a key.
	Done(key K)
	// Timed reports whether a key has a timer pending.
	Timed(key K) bool
	// Due returns when its timer will fire, or Never, and Dirty whether it waits for a worker.
	Due(key K) sim.Time
	Dirty(key K) bool
	// Depth counts the dirty keys.
	Depth() int
	// Available counts the dirty keys that are not processing.
	Available() int
	// Stop cancels the timers.
	Stop()
	// Waiting yields, in no order, when each dirty key became so, and its priority.
	Waiting(yield func(sim.Time, Priority) bool)
	// Measure tells a meter of all that happens from now on.
	Measure(Meter)
}

// Meter is told what the real queues count.
type Meter interface {
	// Added says that a key has become dirty.
	Added()
	// Delayed says that a key was added with a delay, which the real queues count as a retry.
	Delayed()
	// Taken says that a worker has taken a key, so long after it became dirty.
	Taken(waited time.Duration)
}

// entry is what a queue knows of a key. Entries are kept for reuse.
type entry[K comparable] struct {
	Item[K]
	dirty, processing bool
	since             sim.Time   // when it became dirty
	timer             *sim.Timer // one per key; the earliest time wins
	place             place      // among the keys of its priority
	index             int        // in the priority queue's heap
}

// entries is the bookkeeping that both queues share.
type entries[K comparable] struct {
	kernel *sim.Kernel
	byKey  map[K]*entry[K]
	depth  int
	meter  Meter // nil unless measured
	// changed is called when the depth changes or a key becomes available.
	changed func()
	// due is called when an entry's timer fires.
	due func(*entry[K])
}

func (q *entries[K]) entry(key K) *entry[K] {
	e := q.byKey[key]
	if e == nil {
		e = &entry[K]{Item: Item[K]{Key: key}}
		e.timer = q.kernel.NewTimer(func() { q.due(e) })
		q.byKey[key] = e
	}
	return e
}

// delay sets an entry's timer, unless it will fire by then anyway.
func (q *entries[K]) delay(e *entry[K], after time.Duration) bool {
	at := q.kernel.Later(after)
	if e.timer.Due() <= at {
		return false
	}
	e.timer.At(at)
	return true
}

func (q *entries[K]) soil(e *entry[K]) {
	e.dirty, e.Cause, e.since = true, q.kernel.Cause(), q.kernel.Now()
	q.depth++
	if q.meter != nil {
		q.meter.Added()
	}
}

// count comes first in each Add, since a delayed one counts even if it changes nothing.
func (q *entries[K]) count(after time.Duration) {
	if q.meter != nil && after > 0 {
		q.meter.Delayed()
	}
}

func (q *entries[K]) take(e *entry[K]) Item[K] {
	e.dirty, e.processing = false, true
	q.depth--
	if q.meter != nil {
		q.meter.Taken(q.kernel.Now() - e.since)
	}
	q.changed()
	return e.Item
}

func (q *entries[K]) Timed(key K) bool { return q.entry(key).timer.Due() != sim.Never }

func (q *entries[K]) Due(key K) sim.Time { return q.entry(key).timer.Due() }

func (q *entries[K]) Dirty(key K) bool { return q.entry(key).dirty }

func (q *entries[K]) Depth() int { return q.depth }

func (q *entries[K]) Measure(m Meter) { q.meter = m }

func (q *entries[K]) Waiting(yield func(sim.Time, Priority) bool) {
	if q.depth == 0 {
		return
	}
	for _, e := range q.byKey {
		if e.dirty && !yield(e.since, e.Priority) {
			return
		}
	}
}

func (q *entries[K]) Stop() {
	for _, e := range q.byKey { // in any order: stopping a timer has no effect to be ordered
		e.timer.Stop()
	}
}
