package informer

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// backlogSpacing is the time between the arrivals of events that a stall delayed.
const backlogSpacing = time.Millisecond

type watchState int

const (
	disconnected watchState = iota // events are lost
	pending                        // a list is on its way back, and events wait behind it
	streaming                      // events flow, though a stall or an outage may hold them
)

// watch is the stream of events from the API server to the cache.
type watch struct {
	state    watchState
	delay    sim.Delay
	random   *rand.Rand
	inFlight sim.FIFO[inFlightEvent]
	arrival  *sim.Timer

	lastArrival  sim.Time
	stalledUntil sim.Time // events that are due before this time are delayed until then
	lostSince    sim.Time // the time of the oldest change that only a relist can recover, or Never
	// offline is set from the start of an outage until the watch has reconnected.
	offline   bool
	reconnect *sim.Timer
	// stopped is the event that recorded the last stall, break or disconnection.
	stopped sim.Cause
}

type inFlightEvent struct {
	kube.Event
	due sim.Time
}

func (inf *Informer) initWatch() {
	server := inf.conn.Server
	inf.watch = watch{
		delay:       server.WatchDelayOf(inf.Kind),
		random:      inf.conn.Stream("watch/" + inf.Kind.Name),
		arrival:     inf.kernel.NewTimer(inf.arrive).Racing(),
		reconnect:   inf.kernel.NewTimer(inf.reconnect),
		lastArrival: -backlogSpacing,
		lostSince:   sim.Never,
	}
	server.Watch(inf.Kind, inf.onCommit)
	server.OnOutage(inf.Disconnect)
}

// BehindSince returns when the oldest change that the cache lacks was made, or
// Never if it lacks none.
func (inf *Informer) BehindSince() sim.Time {
	if w := &inf.watch; w.inFlight.Len() > 0 {
		return min(w.lostSince, w.inFlight.All()[0].At)
	}
	return inf.watch.lostSince
}

// onCommit puts a change in flight when the API server commits it.
func (inf *Informer) onCommit(e kube.Event) {
	w := &inf.watch
	visible := inf.applyScope(&e)
	switch {
	case !visible, !inf.running && inf.Covered():
		return
	case w.state != disconnected:
		latency := inf.conn.Server.Latency.Draw(w.random)/2 + w.delay.Draw(w.random)
		w.inFlight.Push(inFlightEvent{e, e.At + latency})
		if w.inFlight.Len() > 1 {
			return
		}
		inf.schedule()
	case inf.running && inf.lister.via == record.Relisted:
		inf.lose(e, record.Broken)
	case inf.running:
		inf.lose(e, record.Unlisted)
	default:
		inf.lose(e, record.Down)
	}
	inf.lagChanged()
}

// applyScope converts an event to what a watch with the controller's scope would
// receive, and returns false if that watch would receive nothing. An object that
// enters the scope is added, and an object that leaves it is deleted. The deletion
// carries the last version that matched, with the resourceVersion of the write.
func (inf *Informer) applyScope(e *kube.Event) bool {
	if inf.conn.Scope == nil || inf.Unscoped {
		return true
	}
	was, is := e.Old != nil && inf.conn.Sees(e.Old), inf.conn.Sees(e.Object)
	if was && !is {
		last := *e.Old
		last.ResourceVersion = e.Object.ResourceVersion
		e.Type, e.Object = kube.Deleted, &last
	} else if !was && e.Type == kube.Modified {
		e.Type = kube.Added
	}
	return was || is
}

// schedule sets the arrival time of the first event in flight. Only the first
// event has a timer, so events cannot overtake each other, and a worker that one
// event wakes starts before the next event arrives.
func (inf *Informer) schedule() {
	w := &inf.watch
	if w.state != streaming || w.offline || w.inFlight.Len() == 0 {
		w.arrival.Stop()
		return
	}
	due := w.inFlight.All()[0].due
	if due < w.stalledUntil {
		due = max(w.stalledUntil, w.lastArrival+backlogSpacing)
	}
	w.arrival.At(due)
}

func (inf *Informer) arrive() {
	f := inf.watch.inFlight.Pop()
	inf.watch.lastArrival = inf.kernel.Now()
	inf.kernel.SetCause(f.Cause)
	inf.apply(Event{Type: f.Type, Object: f.Object, Via: record.Watched}, inf.kernel.Now()-f.At)
	inf.setVersion(f.Object.ResourceVersion)
	inf.schedule()
}

func (inf *Informer) lose(e kube.Event, why record.Reason) {
	inf.missed++
	if inf.running && why == record.Broken {
		inf.watch.lostSince = min(inf.watch.lostSince, e.At)
	}
	if inf.recorder.On() {
		cause := inf.kernel.Cause()
		inf.kernel.SetCause(e.Cause)
		lost := inf.toRecord(record.Lose, Event{Type: e.Type, Object: e.Object, Via: why, fault: inf.watch.stopped})
		inf.conn.Missed(e.Type, e.Old, e.Object, record.Lose, why, inf.recorder.Emit(lost))
		inf.kernel.SetCause(cause)
	}
}

// cut ends the stream, and loses what is in flight.
func (inf *Informer) cut(why record.Reason) {
	w := &inf.watch
	for w.inFlight.Len() > 0 {
		inf.lose(w.inFlight.Pop().Event, why)
	}
	w.state, w.offline = disconnected, false
	w.arrival.Stop()
	w.reconnect.Stop()
}

// Stall holds events for a time, after which they arrive in order.
func (inf *Informer) Stall(d time.Duration) {
	inf.recordWatchState(record.WatchStop, record.Stalled, d)
	inf.Hold(d)
}

// Hold is like Stall, but records no event. The caller has already recorded the
// cause.
func (inf *Informer) Hold(d time.Duration) {
	inf.watch.stalledUntil = max(inf.watch.stalledUntil, inf.kernel.Later(d))
	inf.schedule()
}

// Release ends a Hold.
func (inf *Informer) Release() {
	inf.watch.stalledUntil = min(inf.watch.stalledUntil, inf.kernel.Now())
}

// Break loses the events in flight and all events for the next d. The informer
// then lists again, as it does after a 410 Gone.
func (inf *Informer) Break(d time.Duration) {
	if !inf.running {
		return
	}
	inf.recordWatchState(record.WatchStop, record.Broken, d)
	next := listRequest{via: record.Relisted}
	if inf.lister.process != nil {
		next = inf.lister.listRequest // the controller may still be waiting for its first list
		d = max(d, inf.lister.notBefore-inf.kernel.Now())
	}
	inf.stopListing()
	inf.cut(record.Broken)
	inf.list(d, next)
}

// Disconnect handles an outage. The watch is retried with backoff, and resumes
// where it stopped, without a list.
func (inf *Informer) Disconnect() {
	if w := &inf.watch; w.state != disconnected && !w.offline {
		cause := inf.kernel.Cause()
		inf.recordWatchState(record.WatchStop, record.Outage, 0)
		w.offline = true
		w.reconnect.After(inf.retryWait())
		inf.schedule()
		inf.kernel.SetCause(cause)
	}
}

func (inf *Informer) reconnect() {
	w := &inf.watch
	if inf.conn.Down() {
		w.reconnect.After(inf.retryWait())
		return
	}
	inf.recordWatchState(record.WatchOn, record.Outage, 0)
	w.offline, w.stalledUntil = false, max(w.stalledUntil, inf.kernel.Now())
	inf.schedule()
}
