package player

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// instants are the times at which the page's cursor can stop, in ascending order.
type instants []record.Time

// index returns the index of the first instant that is not before a time.
func (in instants) index(t record.Time) int {
	i, _ := slices.BinarySearch(in, t)
	return min(i, len(in)-1)
}

// track is the value of one page element over time. It has a value from the first instant on.
type track[T any] []change[T]

// change is a track's value from an instant, given by its index, until the next change.
type change[T any] struct {
	From  int `json:"from"`
	Value T   `json:"value"`
}

// choose keeps at most limit items, in their original order. Lower ranks are kept first, and the rank that does not
// fit in full is sampled evenly.
func choose[T any](items []T, limit int, rank func(T) int) []T {
	if len(items) <= limit {
		return items
	}
	var byRank [][]int
	for i, item := range items {
		r := rank(item)
		for len(byRank) <= r {
			byRank = append(byRank, nil)
		}
		byRank[r] = append(byRank[r], i)
	}
	var places []int
	for _, group := range byRank {
		n := min(len(group), limit-len(places))
		for k := range n {
			places = append(places, group[k*len(group)/n])
		}
	}
	slices.Sort(places)
	kept := make([]T, len(places))
	for i, place := range places {
		kept[i] = items[place]
	}
	return kept
}

// rankFirst returns a rank for choose: 0 if the item should be kept first, and otherwise 1.
func rankFirst(first bool) int {
	if first {
		return 0
	}
	return 1
}
