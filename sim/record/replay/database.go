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

// IsAnswer reports whether an event is what came of a question to Postgres or
// to a collector: the answer, or the failure to get one.
func IsAnswer(e *record.Event) bool {
	if e.Type == record.Reply {
		return e.Kind == record.Postgres && !e.IsWrite()
	}
	return e.Type == record.Read && (e.Reason == record.FromPostgres || e.Reason == record.FromCollector)
}

// Answers returns those that a state's pass has had so far.
func (r *Replay) Answers(s *State) []*record.Event {
	var answers []*record.Event
	for id := s.answers[0]; id != 0 && id <= s.answers[1]; id++ {
		if e := r.Event(id); e.Pass == s.Pass.ID && IsAnswer(e) {
			answers = append(answers, e)
		}
	}
	return answers
}

// Writes returns the calls by which the pass of a state's Told or Wrote changed
// things, up to that one: its commands, or its writes to the API server.
func (r *Replay) Writes(last *record.Event) []*record.Event {
	var calls []*record.Event
	for id := last.Pass + 1; id <= last.ID; id++ {
		e := r.Event(id)
		if e.Pass == last.Pass && e.Type == record.Call && e.IsWrite() && (e.Kind == record.Postgres) == (last.Kind == record.Postgres) {
			calls = append(calls, e)
		}
	}
	return calls
}

// applyDealings notes a step of the current pass, for Answers and Writes.
func (s *State) applyDealings(e *record.Event) {
	switch {
	case IsAnswer(e):
		if s.answers[1] = e.ID; s.answers[0] == 0 {
			s.answers[0] = e.ID
		}
	case !e.IsWrite():
	case e.Kind == record.Postgres:
		s.Told = e
	default:
		s.Wrote = e
	}
}
