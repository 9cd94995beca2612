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
	// Depth counts the dirty keys.
	Depth() int
	// Available counts the dirty keys that are not processing.
	Available() int
	// Stop cancels the timers.
	Stop()
}

// entry is what a queue knows of a key. Entries are kept for reuse.
type entry[K comparable] struct {
	Item[K]
	dirty, processing bool
	timer             *sim.Timer // one per key; the earliest time wins
	order             uint64     // among the dirty keys of its priority
	index             int        // in the priority queue's heap
}

// entries is the bookkeeping that both queues share.
type entries[K comparable] struct {
	kernel *sim.Kernel
	byKey  map[K]*entry[K]
	depth  int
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
	e.dirty, e.Cause = true, q.kernel.Cause()
	q.depth++
}

func (q *entries[K]) take(e *entry[K]) Item[K] {
	e.dirty, e.processing = false, true
	q.depth--
	q.changed()
	return e.Item
}

func (q *entries[K]) Timed(key K) bool { return q.entry(key).timer.Due() != sim.Never }

func (q *entries[K]) Depth() int { return q.depth }

func (q *entries[K]) Stop() {
	for _, e := range q.byKey { // in any order: stopping a timer has no effect to be ordered
		e.timer.Stop()
	}
}
