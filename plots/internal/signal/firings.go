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
	// Entry is a place in the timeline, from 0.
	Entry int
}

// Firings returns those of some lanes in order, and the names of the lanes that each struck.
func Firings(r *record.Recording, lanes []*record.Lane) (all []Firing, struck map[Firing][]string) {
	struck = map[Firing][]string{}
	for _, l := range lanes {
		add := func(f Firing) {
			if f.Entry >= 0 && f.Entry < len(r.Timeline) && !slices.Contains(struck[f], l.Name) {
				struck[f] = append(struck[f], l.Name)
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
	return slices.SortedFunc(maps.Keys(struck), func(a, b Firing) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Entry, b.Entry))
	}), struck
}
