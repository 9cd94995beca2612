package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// Discrepancy is an object that the cache does not hold as the store does. Either version may be nil.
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

// Discrepancies returns those of the controller's cache. An object that the cache lacks, and that is older
// than its lag, is none: it is outside the cache's scope, or nothing has asked for its kind yet.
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
