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
	// Cause is the cause of the Add call that made the key due.
	Cause sim.Cause
}

// Queue is what the two queues have in common.
type Queue[K comparable] interface {
	// Add makes a key due after a delay. It returns false if nothing changed, because
	// the key would already be due by then.
	Add(key K, after time.Duration, p Priority) bool
	// Get takes the next key that is due and not processing, if there is one.
	Get() (Item[K], bool)
	// Done ends the processing of a key.
	Done(key K)
	// Timed reports whether a key has a timer pending.
	Timed(key K) bool
	// Due returns when a key's timer will fire, or Never. Dirty reports whether the
	// key is waiting for a worker.
	Due(key K) sim.Time
	Dirty(key K) bool
	// Depth counts the dirty keys.
	Depth() int
	// Available counts the dirty keys that are not processing.
	Available() int
	// Stop cancels the timers.
	Stop()
	// Waiting yields the time at which each dirty key became dirty, and its priority,
	// in no particular order.
	Waiting(yield func(sim.Time, Priority) bool)
	// Measure reports all later activity of the queue to a meter.
	Measure(Meter)
}

// Meter receives the activity that client-go's queues export as metrics.
type Meter interface {
	// Added is called when a key becomes dirty.
	Added()
	// Delayed is called when a key is added with a delay, which client-go counts as a
	// retry.
	Delayed()
	// Taken is called when a worker takes a key, with the time that the key was dirty.
	Taken(waited time.Duration)
}

// entry is a queue's state for one key. Entries are kept for reuse.
type entry[K comparable] struct {
	Item[K]
	dirty, processing bool
	since             sim.Time   // when it became dirty
	timer             *sim.Timer // one per key; the earliest time wins
	position          position   // among the keys of its priority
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

func (q *entries[K]) markDirty(e *entry[K]) {
	e.dirty, e.Cause, e.since = true, q.kernel.Cause(), q.kernel.Now()
	q.depth++
	if q.meter != nil {
		q.meter.Added()
	}
}

// countRetry must be called first in each Add, because a delayed Add counts as a
// retry even if it changes nothing.
func (q *entries[K]) countRetry(after time.Duration) {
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
	for _, e := range q.byKey { // the order in which timers stop does not matter
		e.timer.Stop()
	}
}
