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

// Meter receives what a real controller process would export as metrics. It is
// optional.
type Meter interface {
	client.Meter
	// Alive is called when the process starts or ends. A standby process counts as
	// alive.
	Alive(alive bool)
	// Cached receives the total number of objects in the process's caches.
	Cached(objects int)
	// Loop returns the meter of a queue and its workers, which last as long as the process.
	Loop(Loop) LoopMeter
}

// LoopMeter receives the activity of one queue and its workers.
type LoopMeter interface {
	workqueue.Meter
	// Reconciled is called when a reconcile ends, but not when a crash interrupts it.
	Reconciled(took time.Duration, o Outcome)
}

// Loop describes a queue and its workers to a meter.
type Loop struct {
	// For is the kind that the loop reconciles. It is nil for a loop that polls or
	// handles events.
	For     *kube.Kind
	Workers int
	// Prioritized is set for controller-runtime's queue.
	Prioritized bool
	// Waiting yields the time at which each waiting key became due, and its priority,
	// in no particular order.
	Waiting iter.Seq2[sim.Time, workqueue.Priority]
	// Busy returns the start times of the running reconciles.
	Busy func() []sim.Time
}

// Outcome is how a reconcile ended.
type Outcome int

// The outcomes.
const (
	Succeeded Outcome = iota
	Requeued
	Failed
	FailedTerminally // with a terminal error
	Outcomes         // the number of outcomes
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

// timing measures a loop's reconciles. Its begin and end methods may be called on
// nil.
type timing struct {
	LoopMeter
	kernel *sim.Kernel
	busy   []sim.Time
}

func (h *Host) newTiming(l Loop) *timing {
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
		t.Reconciled(t.kernel.Now()-began, outcomeOf(result, err))
	}
}

// meterLoops must be called after the setup function, which sets each loop's
// primary kind.
func (m *Manager) meterLoops() {
	h := m.host
	if h.meter == nil {
		return
	}
	for _, c := range m.controllers {
		c.timing = h.newTiming(Loop{For: c.primary, Workers: c.workers.size, Prioritized: c.options.Queue != ClassicQueue, Waiting: c.queue.Waiting})
		c.queue.Measure(c.timing)
	}
	if l := m.events; l != nil {
		l.timing = h.newTiming(Loop{Workers: 1, Waiting: func(yield func(sim.Time, workqueue.Priority) bool) {
			for _, j := range l.waiting.All() {
				if !yield(j.since, workqueue.Normal) {
					return
				}
			}
		}})
	}
}

func (h *Host) reportAlive(alive bool) {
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

// Metered returns an observer that reports to m as well as to o's own meter.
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

func (m twoLoopMeters) Reconciled(took time.Duration, o Outcome) {
	m[0].Reconciled(took, o)
	m[1].Reconciled(took, o)
}
