package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// Discrepancy is an object that differs between the cache and the API server.
// Either version may be nil.
type Discrepancy struct{ Stored, Cached *record.Version }

func (d Discrepancy) String() string {
	switch v := cmp.Or(d.Stored, d.Cached); {
	case d.Cached == nil:
		return "lacks " + v.Kind + " " + v.Name
	case d.Stored == nil:
		return "still has " + v.Kind + " " + v.Name
	default:
		return "has an old " + v.Kind + " " + v.Name
	}
}

// Discrepancies returns the differences between the controller's cache and the API
// server. A missing object that is older than the cache's lag does not count,
// because it is outside the cache's scope or its kind has not been requested yet.
func (s *State) Discrepancies(r *record.Recording, l *record.Lane) (all []Discrepancy) {
	if s.Down != nil {
		return nil
	}
	const rounding = record.Time(time.Millisecond)
	since := s.Now - record.FromSeconds(s.Value(r.CacheAge(l))) - rounding
	for _, v := range s.Store {
		if cached := Find(s.Cache, v.UID); cached != v && (cached != nil || v.At >= since && slices.Contains(l.Loop.Watches, v.Kind)) {
			all = append(all, Discrepancy{v, cached})
		}
	}
	for _, v := range s.Cache {
		if Find(s.Store, v.UID) == nil {
			all = append(all, Discrepancy{nil, v})
		}
	}
	return all
}
