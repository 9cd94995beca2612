package signal

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Firing is one time that a timeline entry fired.
type Firing struct {
	At record.Time
	// Entry is an index into the timeline.
	Entry int
}

// Firings returns the firings in the given lanes in order, and the names of the lanes that each firing affected.
func Firings(r *record.Recording, lanes []*record.Lane) (all []Firing, affectedLanes map[Firing][]string) {
	affectedLanes = map[Firing][]string{}
	for _, l := range lanes {
		add := func(f Firing) {
			if f.Entry >= 0 && f.Entry < len(r.Timeline) && !slices.Contains(affectedLanes[f], l.Name) {
				affectedLanes[f] = append(affectedLanes[f], l.Name)
			}
		}
		for entry, f := range l.Firings {
			if f.Count > 0 {
				add(Firing{f.First, entry})
			}
		}
		for i := range l.Events {
			add(Firing{l.Events[i].At, l.Events[i].Entry - 1})
		}
	}
	return slices.SortedFunc(maps.Keys(affectedLanes), func(a, b Firing) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Entry, b.Entry))
	}), affectedLanes
}
