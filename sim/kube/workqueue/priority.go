package workqueue

import (
	"cmp"
	"container/heap"
	"time"

	"github.com/loopsim/loopsim/sim"
)

type priority[K comparable] struct {
	entries[K]
	ready   byPriority[K] // dirty and not processing
	lastSeq uint64
	// All timers that fire at firedAt share the sequence number firedSeq.
	firedAt  sim.Time
	firedSeq uint64
}

// position orders keys of equal priority. A key gets a sequence number when it is
// added, even with a delay, and a new number when its priority rises or its timer
// fires. So an event for a key that is waiting for a retry puts that key ahead of
// the keys that were added since it failed.
type position struct {
	seq uint64
	// tie is the key's previous sequence number. It orders keys whose timers fired at
	// the same instant.
	tie uint64
}

// NewPriority returns controller-runtime's queue, in which a key has one entry
// with the earliest time and the highest priority that it was added with. It
// calls changed when its depth changes or a key becomes available.
func NewPriority[K comparable](k *sim.Kernel, changed func()) Queue[K] {
	q := &priority[K]{}
	q.entries = entries[K]{kernel: k, byKey: map[K]*entry[K]{}, changed: changed, due: q.fire}
	return q
}

func (q *priority[K]) Add(key K, after time.Duration, p Priority) bool {
	q.countRetry(after)
	e := q.entry(key)
	waiting := e.dirty || e.timer.Due() != sim.Never
	raised := waiting && p > e.Priority
	if !waiting || raised {
		e.Priority, e.position = p, position{seq: q.nextSeq()}
	}
	switch {
	case e.dirty:
		if raised && !e.processing {
			heap.Fix(&q.ready, e.index)
		}
		return false
	case after > 0:
		return q.delay(e, after)
	default:
		e.timer.Stop()
		q.makeDue(e)
		return true
	}
}

func (q *priority[K]) nextSeq() uint64 {
	q.lastSeq++
	return q.lastSeq
}

func (q *priority[K]) fire(e *entry[K]) {
	if now := q.kernel.Now(); now != q.firedAt {
		q.firedAt, q.firedSeq = now, q.nextSeq()
	}
	e.position = position{q.firedSeq, e.position.seq}
	q.makeDue(e)
}

func (q *priority[K]) makeDue(e *entry[K]) {
	q.markDirty(e)
	if !e.processing {
		heap.Push(&q.ready, e)
	}
	q.changed()
}

func (q *priority[K]) Get() (Item[K], bool) {
	if len(q.ready) == 0 {
		return Item[K]{}, false
	}
	return q.take(heap.Pop(&q.ready).(*entry[K])), true
}

func (q *priority[K]) Done(key K) {
	e := q.entry(key)
	e.processing = false
	if e.dirty {
		heap.Push(&q.ready, e)
		q.changed()
	}
}

func (q *priority[K]) Available() int { return len(q.ready) }

// byPriority is a [heap.Interface].
type byPriority[K comparable] []*entry[K]

func (h *byPriority[K]) Len() int { return len(*h) }

func (h *byPriority[K]) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.position.seq, b.position.seq), cmp.Compare(a.position.tie, b.position.tie)) < 0
}

func (h *byPriority[K]) Swap(i, j int) {
	s := *h
	s[i], s[j] = s[j], s[i]
	s[i].index, s[j].index = i, j
}

func (h *byPriority[K]) Push(x any) {
	e := x.(*entry[K])
	e.index = len(*h)
	*h = append(*h, e)
}

func (h *byPriority[K]) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	*h = (*h)[:last]
	return e
}
