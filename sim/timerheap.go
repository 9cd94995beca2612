package sim

import (
	"math/bits"
	"slices"
)

// slot is a timer's entry in the heap. It holds a copy of the timer's sort key, so
// that sifting never follows a pointer.
type slot struct {
	at    Time
	order uint64
	timer *Timer
}

// before is 1 if s fires before t and 0 if not. It compares (at, order) as one
// 128-bit number, since a branch here is mispredicted half the time.
func (s *slot) before(t *slot) int {
	_, borrow := bits.Sub64(s.order, t.order, 0)
	_, borrow = bits.Sub64(uint64(s.at), uint64(t.at), borrow)
	return int(borrow)
}

// live reports whether the slot's timer has been neither stopped nor reset.
func (s *slot) live() bool { return s.timer.order == s.order && s.timer.at == s.at }

// timerHeap is a four-way min-heap of pending timers.
type timerHeap struct {
	slots []slot
	// vacant means that the root was taken and not yet refilled. Most events
	// set a timer, which then fills the root with one sift in place of two.
	vacant bool
	// dead counts cancelled slots. They stay in the heap until they reach the root or
	// the heap is compacted.
	dead int
}

// push adds a slot while the root is not vacant.
func (a *timerHeap) push(s slot) {
	a.slots = append(a.slots, s)
	i := len(a.slots) - 1
	for i > 0 {
		parent := (i - 1) / 4
		if s.before(&a.slots[parent]) == 0 {
			break
		}
		a.slots[i], i = a.slots[parent], parent
	}
	a.slots[i] = s
}

// take removes the next timer if it is due by until, and returns it.
func (a *timerHeap) take(until Time) *Timer {
	if (a.vacant || a.dead > 0) && a.next() == Never || len(a.slots) == 0 || a.slots[0].at > until {
		return nil
	}
	t := a.slots[0].timer
	t.order, a.vacant = 0, true
	return t
}

// next returns the instant of the earliest live slot, leaving it at the root.
func (a *timerHeap) next() Time {
	for {
		a.refill()
		if len(a.slots) == 0 {
			return Never
		}
		if a.slots[0].live() {
			return a.slots[0].at
		}
		a.dead--
		a.vacant = true
	}
}

func (a *timerHeap) refill() {
	if !a.vacant {
		return
	}
	a.vacant = false
	n := len(a.slots) - 1
	last := a.slots[n]
	a.slots[n] = slot{}
	a.slots = a.slots[:n]
	if n > 0 {
		a.siftDown(0, last)
	}
}

// siftDown places s at or below index i, whose old content is discarded.
func (a *timerHeap) siftDown(i int, s slot) {
	slots := a.slots
	for child := 4*i + 1; child < len(slots); child = 4*i + 1 {
		if child+4 <= len(slots) {
			four := (*[4]slot)(slots[child:])
			left, right := four[1].before(&four[0]), 2+four[3].before(&four[2])
			child += left + (right-left)*four[right&3].before(&four[left&3])
		} else {
			for c := child + 1; c < len(slots); c++ {
				child += (c - child) * slots[c].before(&slots[child])
			}
		}
		if slots[child].before(&s) == 0 {
			break
		}
		slots[i], i = slots[child], child
	}
	slots[i] = s
}

// cancelled counts one more dead slot, and compacts the heap when most slots are
// dead. Otherwise a distant timer that is reset repeatedly would fill memory.
func (a *timerHeap) cancelled() {
	a.dead++
	if a.dead < 64 || a.dead < len(a.slots)/2 {
		return
	}
	a.refill()
	a.slots = slices.DeleteFunc(a.slots, func(s slot) bool { return !s.live() })
	a.dead = 0
	for i, s := range slices.Backward(a.slots) {
		a.siftDown(i, s)
	}
}
