package replay

import (
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// chunk is how many of a Database's entries lie between two snapshots of it.
const chunk = 32

// chunks cuts a Database into small ones, each of which opens with the
// instances as the one before left them.
func chunks(d *record.Database) []record.Database {
	if d == nil {
		return nil
	}
	var parts []record.Database
	var standing []record.Instance
	for entries := range slices.Chunk(d.Instances, chunk) {
		part := record.Database{Instances: slices.Concat(standing, entries)}
		last := entries[len(entries)-1]
		parts, standing = append(parts, part), part.At(last.At, last.After)
	}
	return parts
}

// Instances returns the Postgres instances as they stand in a state. It is
// [record.Database.At], at a cost that does not grow with the run.
func (r *Replay) Instances(s *State) []record.Instance {
	now, last := min(s.Now, r.End), record.ID(s.Position)
	n := sort.Search(len(r.chunks), func(i int) bool {
		first := &r.Database.Instances[i*chunk]
		return first.At > now || first.After > last
	})
	if n == 0 {
		return nil
	}
	return r.chunks[n-1].At(now, last)
}

// Outage returns the time without writes that a state is in, or nil.
func (r *Replay) Outage(s *State) *record.Downtime {
	if r.Database == nil {
		return nil
	}
	done := func(at record.Time, by record.ID) bool { return at <= s.Now && int(by) <= s.Position }
	outages := r.Database.Outages
	n := sort.Search(len(outages), func(i int) bool { return !done(outages[i].From, outages[i].Began) })
	if n == 0 || done(outages[n-1].To, outages[n-1].Ended) {
		return nil
	}
	return &outages[n-1]
}
