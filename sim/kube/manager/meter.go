package manager

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
)

// Meter is told what a real process would count of itself. A process that has
// none counts nothing.
type Meter interface {
	client.Meter
	// Alive says that the process has begun or ended. One that stands by is alive.
	Alive(alive bool)
	// Cached gives the number of objects in all its caches.
	Cached(objects int)
	// Loop returns the meter of a queue and its workers, which last as long as the process.
	Loop(Loop) LoopMeter
}

// LoopMeter is told what one queue and its workers do.
type LoopMeter interface {
	workqueue.Meter
	// Passed says that a pass has ended. One that a crash cuts short never does.
	Passed(took time.Duration, o Outcome)
}

// Loop is a queue and its workers, as a meter may look at them.
type Loop struct {
	// For is the kind whose objects it reconciles. It is nil if it polls, or handles events.
	For     *kube.Kind
	Workers int
	// Prioritized is set for controller-runtime's queue.
	Prioritized bool
	// Waiting gives, in no order, when each key that is due became so, and its priority.
	Waiting iter.Seq2[sim.Time, workqueue.Priority]
	// Busy gives when each pass that is under way began.
	Busy func() []sim.Time
}

// Outcome is how a pass ended.
type Outcome int

// The outcomes.
const (
	Succeeded Outcome = iota
	Requeued
	Failed
	FailedTerminally // with a terminal error
	Outcomes         // is how many there are
)

func outcomeOf(result Result, err error) Outcome {
	switch {
	case err == nil && result.RequeueAfter > 0:
		return Requeued
	case err == nil:
		return Succeeded
	case errors.As(err, new(terminalError)):
		return FailedTerminally
	default:
		return Failed
	}
}

// timing times a loop's passes. Its methods may be called on nil.
type timing struct {
	LoopMeter
	kernel *sim.Kernel
	busy   []sim.Time
}

func (h *Host) time(l Loop) *timing {
	t := &timing{kernel: h.kernel}
	l.Busy = func() []sim.Time { return t.busy }
	t.LoopMeter = h.meter.Loop(l)
	return t
}

func (t *timing) begin() (began sim.Time) {
	if t != nil {
		began = t.kernel.Now()
		t.busy = append(t.busy, began)
	}
	return began
}

func (t *timing) end(began sim.Time, result Result, err error) {
	if t != nil {
		i, _ := slices.BinarySearch(t.busy, began)
		t.busy = slices.Delete(t.busy, i, i+1)
		t.Passed(t.kernel.Now()-began, outcomeOf(result, err))
	}
}

// meterLoops comes after the setup, by when each loop knows what it is for.
func (m *Manager) meterLoops() {
	h := m.host
	if h.meter == nil {
		return
	}
	for _, c := range m.controllers {
		c.timing = h.time(Loop{For: c.primary, Workers: c.workers.size, Prioritized: c.options.Queue != ClassicQueue, Waiting: c.queue.Waiting})
		c.queue.Measure(c.timing)
	}
	if l := m.events; l != nil {
		l.timing = h.time(Loop{Workers: 1, Waiting: func(yield func(sim.Time, workqueue.Priority) bool) {
			for _, j := range l.waiting.All() {
				if !yield(j.since, workqueue.Normal) {
					return
				}
			}
		}})
	}
}

func (h *Host) meterLife(alive bool) {
	if h.meter != nil {
		h.meter.Alive(alive)
	}
}

func (h *Host) meterCaches() {
	if h.meter == nil {
		return
	}
	objects := 0
	for _, inf := range h.informers {
		objects += inf.Cache().Len()
	}
	h.meter.Cached(objects)
}

// Metered returns an observer that has one more meter.
func Metered(o Observer, m Meter) Observer {
	if first := o.Meter(); first != nil {
		m = twoMeters{first, m}
	}
	return metered{o, m}
}

type metered struct {
	Observer
	meter Meter
}

func (m metered) Meter() Meter { return m.meter }

type twoMeters [2]Meter

func (m twoMeters) Requested(call client.Call, err error) {
	m[0].Requested(call, err)
	m[1].Requested(call, err)
}

func (m twoMeters) Alive(alive bool) {
	m[0].Alive(alive)
	m[1].Alive(alive)
}

func (m twoMeters) Cached(objects int) {
	m[0].Cached(objects)
	m[1].Cached(objects)
}

func (m twoMeters) Loop(l Loop) LoopMeter { return twoLoopMeters{m[0].Loop(l), m[1].Loop(l)} }

type twoLoopMeters [2]LoopMeter

func (m twoLoopMeters) Added() {
	m[0].Added()
	m[1].Added()
}

func (m twoLoopMeters) Delayed() {
	m[0].Delayed()
	m[1].Delayed()
}

func (m twoLoopMeters) Taken(waited time.Duration) {
	m[0].Taken(waited)
	m[1].Taken(waited)
}

func (m twoLoopMeters) Passed(took time.Duration, o Outcome) {
	m[0].Passed(took, o)
	m[1].Passed(took, o)
}
