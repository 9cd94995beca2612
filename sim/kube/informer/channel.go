package informer

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/record"
)

// longestHold is how long a reordered event waits for a later event to overtake
// it. Without a limit, the last event of a kind would be lost, which is a
// different fault.
const longestHold = time.Minute

// channel carries events from the cache to the handlers.
type channel struct {
	holding   bool
	held      Event
	heldCause sim.Cause
	// timeout is set while an event is held.
	timeout *sim.Timer
}

// send delivers an event to the handlers, unless a fault drops or delays it.
// Faults skip events that carry no change, so that an initial list does not use up
// a fault that is meant for the next change.
func (inf *Informer) send(e Event) {
	c := &inf.channel
	hit := func(effect fault.Effect) bool {
		f := inf.conn.Faults.OnEvent(effect, inf.Kind, inf.kernel.Now())
		if f != nil {
			e.fault = f.Cause
		}
		return f != nil
	}
	switch {
	case e.Unchanged():
		inf.hand(e)
	case hit(fault.Drop):
		if e.Via == record.Watched { // a change found by a relist was already counted when the watch lost it
			inf.missed++
		}
		drop := inf.recorder.Emit(inf.describe(record.Drop, e))
		inf.conn.Missed(e.Type, e.Old, e.Object, record.Drop, e.Via, drop)
	case !c.holding && hit(fault.Reorder):
		c.holding, c.held = true, e
		c.heldCause = inf.recorder.Emit(inf.describe(record.HeldBack, e))
		inf.conn.Missed(e.Type, e.Old, e.Object, record.HeldBack, e.Via, c.heldCause)
		c.timeout = inf.kernel.After(longestHold, inf.holdExpired)
	default:
		inf.hand(e)
		if hit(fault.Duplicate) {
			e.Via = record.Repeated
			inf.hand(e)
		}
		if c.holding {
			c.held.Via = record.Reordered
			inf.handHeld()
		}
	}
}

// holdExpired delivers an event that nothing has overtaken, unless the watch is stalled or the process is paused.
func (inf *Informer) holdExpired() {
	if inf.kernel.Now() < inf.watch.stalledUntil {
		inf.channel.timeout.After(longestHold)
		return
	}
	inf.handHeld()
}

func (inf *Informer) handHeld() {
	c := &inf.channel
	c.holding = false
	c.timeout.Stop()
	inf.kernel.SetCause(c.heldCause)
	inf.hand(c.held)
}

func (inf *Informer) hand(e Event) {
	cause := inf.kernel.Cause()
	var delivery sim.Cause
	if inf.recorder.On() {
		delivery = inf.recorder.Emit(inf.describe(record.Deliver, e))
	}
	for _, handler := range inf.handlers {
		inf.kernel.SetCause(delivery)
		handler(e)
	}
	inf.kernel.SetCause(cause)
}
