package replay

import "github.com/loopsim/loopsim/sim/record"

// IsAnswer reports whether an event is the result of a query to something other
// than the API server: the answer, or the failure to get one.
func IsAnswer(e *record.Event) bool {
	if e.Type == record.Reply {
		return e.Peer != "" && !e.IsWrite()
	}
	return e.Type == record.Read && (e.Peer != "" || e.Reason == record.FromCollector)
}

// Steps returns the events that a state's reconcile has had so far.
func (r *Replay) Steps(s *State) (steps []*record.Event) {
	if s.Reconcile == nil {
		return nil
	}
	for id := s.Reconcile.ID + 1; id <= s.lastStep; id++ {
		if e := r.Event(id); e.Reconcile == s.Reconcile.ID {
			steps = append(steps, e)
		}
	}
	return steps
}

// Writes returns the write calls of one reconcile, up to and including last, which
// is a state's LastCommand or LastWrite. They are either its commands to peers or its writes
// to the API server.
func (r *Replay) Writes(last *record.Event) (calls []*record.Event) {
	for id := last.Reconcile + 1; id <= last.ID; id++ {
		e := r.Event(id)
		if e.Reconcile == last.Reconcile && e.Type == record.Call && e.IsWrite() && (e.Peer == "") == (last.Peer == "") {
			calls = append(calls, e)
		}
	}
	return calls
}

// applyStep notes an event of the process, for Steps and Writes. A write counts even if another
// worker has begun a reconcile since, or its call would seem never to have had a reply.
func (s *State) applyStep(e *record.Event) {
	if s.Reconcile != nil && e.Reconcile == s.Reconcile.ID {
		s.lastStep = e.ID
	}
	switch {
	case !e.IsWrite() || e.Reconcile == 0:
	case e.Peer != "":
		s.LastCommand = e
	default:
		s.LastWrite = e
	}
}

// Plan is all that a reconcile does, including what is still to come at a cursor.
type Plan struct {
	// Writes are its calls that change things, whether or not they succeed.
	Writes []*record.Event
	// Made is the last read before the reconcile's first write.
	Made record.ID
	// CutShort means that it fails or crashes, and so may have meant to write more.
	CutShort bool
}

// Plan returns the plan of the reconcile that an event begins.
func (r *Replay) Plan(reconcile *record.Event) Plan {
	p := Plan{Made: reconcile.ID}
	for i := int(reconcile.ID); i < len(r.Events); i++ {
		switch e := &r.Events[i]; {
		case e.Type == record.Crash && e.Actor == reconcile.Actor:
			p.CutShort = true
			return p
		case e.Reconcile != reconcile.ID:
		case e.Type == record.Done:
			p.CutShort = e.Error != ""
			return p
		case e.Type == record.Call && e.IsWrite():
			p.Writes = append(p.Writes, e)
		case e.Type == record.Read && p.Writes == nil:
			p.Made = e.ID
		}
	}
	return p
}
