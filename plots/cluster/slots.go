package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// forever is later than every instant of a run.
var forever = record.Instant{At: record.Never, After: math.MaxInt32}

func compareInstants(a, b record.Instant) int {
	return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.After, b.After))
}

func later(a, b record.Instant) record.Instant {
	if compareInstants(a, b) > 0 {
		return a
	}
	return b
}

func instantOf(e *record.Event) record.Instant { return record.Instant{At: e.At, After: e.ID} }

// compareNames puts node-2 before node-10.
func compareNames(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// stay is something that is present from one instant until just before another.
type stay[T any] struct {
	from, to record.Instant
	name     string
	slot     int
	item     T
}

// assignSlots sorts stays by their start, gives each a slot, and returns the number of slots. A name takes the slot
// that it last had, unless another name has taken that. So stays with one name can share a slot at the same time.
func assignSlots[T any](stays []stay[T]) int {
	slices.SortStableFunc(stays, func(a, b stay[T]) int {
		if a.from.At == 0 && b.from.At == 0 {
			return compareNames(a.name, b.name)
		}
		return compareInstants(a.from, b.from)
	})
	var holders []stay[T]
	last := map[string]int{}
	for i := range stays {
		s := &stays[i]
		slot, known := last[s.name]
		if !known || holders[slot].name != s.name {
			slot = slices.IndexFunc(holders, func(h stay[T]) bool { return h.to.At > 0 && compareInstants(h.to, s.from) <= 0 })
		}
		if slot < 0 {
			slot, holders = len(holders), append(holders, stay[T]{})
		}
		holders[slot].name, holders[slot].to = s.name, later(holders[slot].to, s.to)
		s.slot, last[s.name] = slot, slot
	}
	return len(holders)
}

// schedule finds the stays that include an instant, at a cost that hardly grows with the run. It is a binary search
// tree in a slice, whose root is the middle element.
type schedule[T any] struct {
	stays []stay[T]
	// ends holds the latest end in the subtree of each stay.
	ends []record.Instant
}

func newSchedule[T any](stays []stay[T]) schedule[T] {
	slices.SortStableFunc(stays, func(a, b stay[T]) int { return compareInstants(a.from, b.from) })
	s := schedule[T]{stays, make([]record.Instant, len(stays))}
	s.index(0, len(stays))
	return s
}

func (s *schedule[T]) index(low, high int) record.Instant {
	if low >= high {
		return record.Instant{}
	}
	mid := (low + high) / 2
	s.ends[mid] = later(s.stays[mid].to, later(s.index(low, mid), s.index(mid+1, high)))
	return s.ends[mid]
}

// at returns the stays that include an instant, the oldest first.
func (s *schedule[T]) at(now record.Instant) []*stay[T] { return s.collect(nil, now, 0, len(s.stays)) }

func (s *schedule[T]) collect(found []*stay[T], now record.Instant, low, high int) []*stay[T] {
	mid := (low + high) / 2
	if low >= high || compareInstants(s.ends[mid], now) <= 0 {
		return found
	}
	found = s.collect(found, now, low, mid)
	if compareInstants(s.stays[mid].from, now) > 0 {
		return found
	}
	if compareInstants(s.stays[mid].to, now) > 0 {
		found = append(found, &s.stays[mid])
	}
	return s.collect(found, now, mid+1, high)
}
