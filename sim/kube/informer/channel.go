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
	if e.Unchanged() {
		inf.deliver(e)
		return
	}
	dropped := inf.applyFault(fault.Drop, &e)
	if dropped {
		if e.Via == record.Watched { // a change found by a relist was already counted when the watch lost it
			inf.missed++
		}
		drop := inf.recorder.Emit(inf.toRecord(record.Drop, e))
		inf.conn.Missed(e.Type, e.Old, e.Object, record.Drop, e.Via, drop)
		return
	}
	c := &inf.channel
	if !c.holding {
		c.holding = inf.applyFault(fault.Reorder, &e)
		if c.holding {
			c.held = e
			c.heldCause = inf.recorder.Emit(inf.toRecord(record.HeldBack, e))
			inf.conn.Missed(e.Type, e.Old, e.Object, record.HeldBack, e.Via, c.heldCause)
			c.timeout = inf.kernel.After(longestHold, inf.holdExpired)
			return
		}
	}
	inf.deliver(e)
	duplicated := inf.applyFault(fault.Duplicate, &e)
	if duplicated {
		e.Via = record.Repeated
		inf.deliver(e)
	}
	if c.holding {
		c.held.Via = record.Reordered
		inf.deliverHeld()
	}
}

// applyFault reports whether a fault with this effect hits an event. If so, it
// counts the hit and marks the event with the fault's cause.
func (inf *Informer) applyFault(effect fault.Effect, e *Event) bool {
	f := inf.conn.Faults.OnEvent(effect, inf.Kind, fault.Subject{Name: e.Object.Name, Version: e.Object.ResourceVersion}, inf.kernel.Now())
	if f != nil {
		e.fault = f.Cause
	}
	return f != nil
}

// holdExpired delivers an event that nothing has overtaken, unless the watch is stalled or the process is paused.
func (inf *Informer) holdExpired() {
	if inf.kernel.Now() < inf.watch.stalledUntil {
		inf.channel.timeout.After(longestHold)
		return
	}
	inf.deliverHeld()
}

func (inf *Informer) deliverHeld() {
	c := &inf.channel
	c.holding = false
	c.timeout.Stop()
	inf.kernel.SetCause(c.heldCause)
	inf.deliver(c.held)
}

func (inf *Informer) deliver(e Event) {
	cause := inf.kernel.Cause()
	var delivery sim.Cause
	if inf.recorder.On() {
		delivery = inf.recorder.Emit(inf.toRecord(record.Deliver, e))
	}
	for _, handler := range inf.handlers {
		inf.kernel.SetCause(delivery)
		handler(e)
	}
	inf.kernel.SetCause(cause)
}
