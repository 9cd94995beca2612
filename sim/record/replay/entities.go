package replay

import (
	"cmp"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// entityWindow is a period of a lane, with only the entities that can exist in it.
// A long lane creates and removes thousands of entities, but only a few exist at
// any time.
type entityWindow struct {
	from     record.Time
	entities []record.Entity
}

// entityWindows splits a lane wherever many new entities have appeared.
func entityWindows(l *record.Lane) []entityWindow {
	const leastNew = 64
	byAge := slices.SortedStableFunc(slices.Values(l.Entities), func(a, b record.Entity) int { return cmp.Compare(a.States[0].At, b.States[0].At) })
	var all []entityWindow
	var alive []record.Entity
	for len(byAge) > 0 {
		from := byAge[0].States[0].At
		alive = slices.DeleteFunc(slices.Clone(alive), func(e record.Entity) bool {
			last := e.States[len(e.States)-1]
			return last.Phase == record.Absent && last.At < from
		})
		n := min(max(leastNew, len(alive)), len(byAge))
		alive, byAge = append(alive, byAge[:n]...), byAge[n:]
		all = append(all, entityWindow{from, alive})
	}
	return all
}

// EntitiesIn returns the entities that exist in a state. It is [record.Lane.EntitiesAt], at a cost
// that does not grow with the run.
func (r *Replay) EntitiesIn(s *State) []record.Snapshot {
	now := min(s.Now, r.End)
	n := sort.Search(len(r.windows), func(i int) bool { return r.windows[i].from > now })
	if n == 0 {
		return nil
	}
	l := *r.Lane
	l.Entities = r.windows[n-1].entities
	return l.EntitiesAt(record.Instant{At: now, After: record.ID(s.Position)})
}
