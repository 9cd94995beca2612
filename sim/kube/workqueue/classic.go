package workqueue

import (
	"time"

	"github.com/loopsim/loopsim/sim"
)

type classic[K comparable] struct {
	entries[K]
	ready sim.FIFO[*entry[K]] // dirty and not processing
}

// NewClassic returns client-go's queue: first in, first out, with the timers
// kept apart. It calls changed when its depth changes or a key becomes available.
func NewClassic[K comparable](k *sim.Kernel, changed func()) Queue[K] {
	q := &classic[K]{}
	q.entries = entries[K]{kernel: k, byKey: map[K]*entry[K]{}, changed: changed, due: func(e *entry[K]) { q.addNow(e) }}
	return q
}

func (q *classic[K]) Add(key K, after time.Duration, _ Priority) bool {
	q.countRetry(after)
	if after > 0 {
		return q.delay(q.entry(key), after)
	}
	return q.addNow(q.entry(key))
}

func (q *classic[K]) addNow(e *entry[K]) bool {
	if e.dirty {
		return false
	}
	q.markDirty(e)
	if !e.processing {
		q.ready.Push(e)
	}
	q.changed()
	return true
}

func (q *classic[K]) Get() (Item[K], bool) {
	if q.ready.Len() == 0 {
		return Item[K]{}, false
	}
	return q.take(q.ready.Pop()), true
}

func (q *classic[K]) Done(key K) {
	e := q.entry(key)
	e.processing = false
	if e.dirty {
		q.ready.Push(e)
		q.changed()
	}
}

func (q *classic[K]) Available() int { return q.ready.Len() }
