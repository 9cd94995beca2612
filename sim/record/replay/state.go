package replay

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// State is a lane at one point. Its controller fields describe the controller
// under test.
type State struct {
	Now record.Time
	// Position counts the events that are done.
	Position int
	// Store holds its objects oldest first.
	Store []*record.Version
	// Entry is the last timeline entry to have fired.
	Entry *record.Event

	// Process is the controller's process or, if it has several, the most relevant
	// one.
	Process
	// Others are the rest, in no order.
	Others []Process
	LastDecision
}

// Process is one process of a controller.
type Process struct {
	Actor string
	// nextTimer is a time before which no key's timer fires, so that an event need not look at every key.
	nextTimer record.Time
	// Standby means that it has yet to be elected for the first time.
	Standby bool
	// Paused is the event that paused the process, or nil if it is not paused.
	Paused *record.Event
	// Cache holds its objects oldest first.
	Cache []*record.Version
	// InFlight are the changes that have not yet reached the cache. Held are the
	// changes that have reached it, but are held back from the controller.
	InFlight, Held []*record.Event
	// Stops are the watches that are stalled, broken or cut off.
	Stops []*record.Event
	// Down is the crash that the controller has yet to restart from, or nil.
	Down *record.Event
	// Started is when it last started.
	Started record.Time
	// Keys are the keys that are due or have a timer. Waiting are the queued events of
	// a controller that has handlers instead of a work queue.
	Keys    []Key
	Waiting []*record.Event
	// LastCommand is the last call or reply of a command to a peer, and LastWrite is the last
	// call or reply of a write to the API server, since the process started.
	LastCommand, LastWrite *record.Event
	// lastActive is the last event with which the process began a reconcile, paused or
	// crashed.
	lastActive record.ID

	Work
}

// Key is a key in the work queue.
type Key struct {
	Name string
	Due  bool
	// Timer is the Enqueue that will make it due, or nil.
	Timer *record.Event
}

// Work is the current reconcile, or the last.
type Work struct {
	Reconcile *record.Event
	// Finish is its Done, or the Crash that cut it short; nil while it runs.
	Finish *record.Event
	// Pending is the call that awaits its reply.
	Pending *record.Event
	// Throttled is the call that waits for the rate limit, or nil.
	Throttled *record.Event
	// lastStep is the last of its events; see [Replay.Steps].
	lastStep record.ID
}

func (s *State) size() int {
	n := len(s.Store) + s.Process.size()
	for i := range s.Others {
		n += 1 + s.Others[i].size()
	}
	return n
}

func (s *State) clone() State {
	c := *s
	c.Store, c.Process, c.Others = slices.Clone(s.Store), s.Process.clone(), nil
	for i := range s.Others {
		c.Others = append(c.Others, s.Others[i].clone())
	}
	return c
}

// NextTick returns when a timer with a period next wakes the controller, or Never.
func (s *State) NextTick(period record.Time) record.Time {
	if period <= 0 || s.Down != nil {
		return record.Never
	}
	return s.Now + period - (s.Now-s.Started)%period
}
