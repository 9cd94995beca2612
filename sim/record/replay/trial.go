package replay

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// Discrepancy is an object that the cache does not hold as the store does. Either version may be nil.
type Discrepancy struct{ Stored, Cached *record.Version }

// Object returns the newer version.
func (d Discrepancy) Object() *record.Version {
	if d.Stored != nil {
		return d.Stored
	}
	return d.Cached
}

func (d Discrepancy) String() string {
	switch v := d.Object(); {
	case d.Cached == nil:
		return "lacks " + v.Kind + " " + v.Name
	case d.Stored == nil:
		return "still has " + v.Kind + " " + v.Name
	default:
		return "has an old " + v.Kind + " " + v.Name
	}
}

// Discrepancies returns those of a trial. An object that the cache lacks, and that is older
// than its lag, is none: it is outside the cache's scope, or nothing has asked for its kind yet.
func (s *State) Discrepancies(r *record.Recording, l *record.Lane) (all []Discrepancy) {
	if s.Down != nil {
		return nil
	}
	const rounding = record.Time(time.Millisecond)
	since := s.Now - record.FromSeconds(s.Value(r.Series(l, record.CacheLag))) - rounding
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

// Census says what a trial's store holds, kind by kind, but for its scenery.
func (s *State) Census(l *record.Lane) record.Standing {
	var kinds []string
	counts := map[string]int{}
	for _, v := range s.Store {
		if l.IsScenery(v) {
			continue
		}
		if counts[v.Kind]++; counts[v.Kind] == 1 {
			kinds = append(kinds, v.Kind)
		}
	}
	for i, kind := range kinds {
		kinds[i] = record.Count(counts[kind], kind)
	}
	if kinds == nil {
		kinds = []string{"empty"}
	}
	return record.Standing{Topic: "store", Text: strings.Join(kinds, ", ")}
}

// Freshness says how its cache stands to that.
func (s *State) Freshness(r *record.Recording, l *record.Lane) record.Standing {
	off := s.Discrepancies(r, l)
	row := record.Standing{Topic: "cache", Text: "up to date", Bad: s.Down != nil || len(s.Stops)+len(off) > 0}
	switch {
	case s.Down != nil:
		row.Text = "none: the manager is down"
	case len(off) > 1:
		row.Text = fmt.Sprintf("%s (%d objects differ)", off[0], len(off))
	case len(off) == 1:
		row.Text = off[0].String()
	case len(s.Cache) == 0:
		row.Text = "empty"
	}
	if len(s.Stops) > 0 && s.Down == nil {
		stop, how := s.Stops[0], "cut off"
		if stop.Reason != record.Outage {
			how = string(stop.Reason)
		}
		row.Text += "; the " + stop.Kind + " watch is " + how
	}
	return row
}
