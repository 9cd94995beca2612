package player

import (
	"reflect"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// instants are the times at which the page's cursor can rest. They rise.
type instants []record.Time

// index returns the place of the first instant that is not before a time.
func (in instants) index(t record.Time) int {
	i, _ := slices.BinarySearch(in, t)
	return min(i, len(in)-1)
}

// track is one thing on the page over time. It has a value from the first instant on.
type track[T any] []change[T]

// change is a track's value from an instant, given by its index, until the next change.
type change[T any] struct {
	From  int `json:"from"`
	Value T   `json:"value"`
}

// sample reads something at every instant, in order, and keeps its changes.
func sample[T any](in instants, read func(record.Time) T) track[T] {
	var changes track[T]
	for i, t := range in {
		value := read(t)
		if i == 0 || !reflect.DeepEqual(value, changes[len(changes)-1].Value) {
			changes = append(changes, change[T]{i, value})
		}
	}
	return changes
}

// choose keeps at most limit items, in their order. Lower ranks are served
// first, and the rank that does not fit is sampled evenly.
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

// rankFirst is the rank, for choose, of an item that is or is not among the first to keep.
func rankFirst(first bool) int {
	if first {
		return 0
	}
	return 1
}
