package replay

import (
	"math"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// Cursor is a point in a run: an instant, with the first few of its events
// done in each lane.
type Cursor struct {
	At   record.Time
	Done int
}

// After returns the cursor at which an instant is over.
func After(t record.Time) Cursor { return Cursor{t, math.MaxInt32} }

// Before reports whether c is earlier than d.
func (c Cursor) Before(d Cursor) bool { return c.At < d.At || c.At == d.At && c.Done < d.Done }

// Replay gives random access to the states of one lane.
type Replay struct {
	*record.Lane
	checkpoints []State
	windows     []entityWindow
}

// New scans a lane once, and saves checkpoints for seeking.
func New(l *record.Lane) *Replay {
	const leastApart = 32
	r := &Replay{Lane: l, windows: entityWindows(l)}
	s := initial(l)
	r.checkpoints = []State{s.clone()}
	for i := range l.Events {
		s.apply(l, &l.Events[i])
		// Larger states are saved less often, so checkpoints never take much more memory
		// than the events.
		if s.Position-r.checkpoints[len(r.checkpoints)-1].Position >= max(leastApart, s.size()/4) {
			r.checkpoints = append(r.checkpoints, s.clone())
		}
	}
	return r
}

// Position returns how many of the lane's events are done at a cursor.
func (r *Replay) Position(c Cursor) int {
	first := sort.Search(len(r.Events), func(i int) bool { return r.Events[i].At >= c.At })
	last := first + min(c.Done, len(r.Events)-first)
	return first + sort.Search(last-first, func(i int) bool { return r.Events[first+i].At > c.At })
}

// Cursor returns the cursor at which an event has just happened.
func (r *Replay) Cursor(e *record.Event) Cursor {
	return Cursor{e.At, int(e.ID) - r.Position(Cursor{At: e.At})}
}

// Seek returns the state at a cursor.
func (r *Replay) Seek(c Cursor) State {
	position := r.Position(c)
	s := r.checkpoints[sort.Search(len(r.checkpoints), func(i int) bool { return r.checkpoints[i].Position > position })-1].clone()
	for s.Position < position {
		s.apply(r.Lane, &r.Events[s.Position])
	}
	s.selectActive()
	s.fireTimers(c.At)
	s.Now = c.At
	return s
}

// Value returns a signal's value in a state, which may be partway through an instant.
func (s *State) Value(series record.Series) float64 {
	return series.AsOf(record.Instant{At: s.Now, After: record.ID(s.Position)}).Value
}
