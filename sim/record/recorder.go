package record

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim"
)

// Detail is how much of a run is kept, beyond its results.
type Detail int

const (
	// Off keeps nothing, so memory does not grow with the run.
	Off Detail = iota
	// SignalsOnly keeps each signal exactly, and no events.
	SignalsOnly
	// Brief keeps what a chart and an explanation need, and never stops a lane.
	// A run of ordinary size is kept whole.
	Brief
	// Causes is like Brief, with more of the idle reconciles, for an explanation to quote.
	Causes
	// Full keeps every change and every signal exactly, and stops a lane that outgrows its budget.
	Full
)

// Recorder fills in a lane while it runs. Every method may be called on nil,
// but callers ask [Recorder.On] first, so as not to build an event for nothing.
//
// Until [Recorder.Close], the IDs of a long lane's events have gaps where events were left out.
type Recorder struct {
	kernel     *sim.Kernel
	lane       *Lane
	detail     Detail
	duration   Time
	last       ID
	lastStatus map[string]StatusRow // the last row of each topic
	visibility func(name string) Visibility
	builder    *Builder
	memory
	pruner
	abridger
}

// NewRecorder returns a recorder into lane for a run of the given duration
// and number of signals, or nil if detail is [Off].
func NewRecorder(k *sim.Kernel, lane *Lane, detail Detail, duration sim.Time, signals int) *Recorder {
	if detail == Off {
		return nil
	}
	lane.Series = make([]Series, signals)
	r := &Recorder{kernel: k, lane: lane, detail: detail, duration: Time(duration), builder: NewBuilder(lane)}
	r.Limit(Budget)
	return r
}

// On reports whether events are being kept.
func (r *Recorder) On() bool {
	return r != nil && r.detail >= Brief && r.last < math.MaxInt32
}

// Emit records e as happening now, and returns its ID, or zero if it was not
// kept. Its cause is the kernel's.
func (r *Recorder) Emit(e Event) ID {
	if !r.On() || r.Hides(e.Name) && e.Type != Alerted {
		return 0
	}
	if len(r.lane.Events) >= r.nextPrune {
		r.prune()
	}
	if r.detail != Full && r.full() && len(r.lane.Events) > 0 {
		r.abridge()
	}
	r.last++
	e.ID, e.At, e.Cause = r.last, Time(r.kernel.Now()), r.kernel.Cause()
	if n := len(r.lane.Events); n == cap(r.lane.Events) && n < briefEvents/2 {
		r.lane.Events = slices.Grow(r.lane.Events, max(n, 64)) // append grows a large slice by only a quarter
	}
	r.lane.Events = append(r.lane.Events, e)
	r.Charge(e.size())
	return e.ID
}

// EmitCause records e and makes it the cause of what the running code does next.
func (r *Recorder) EmitCause(e Event) ID {
	if r == nil {
		return 0
	}
	id := r.Emit(e)
	r.kernel.SetCause(id)
	return id
}

// Queued records the effect of an [Enqueue] event on the queue.
func (r *Recorder) Queued(id ID, merged, preempts bool) {
	if e := r.event(id); e != nil {
		e.Merged, e.Preempts = merged, preempts
	}
}

// SetText sets the text of an event.
func (r *Recorder) SetText(id ID, text string) {
	if e := r.event(id); e != nil {
		r.Charge(len(text) - len(e.Text))
		e.Text = text
	}
}

// AddVersion keeps a version of an object.
func (r *Recorder) AddVersion(v Version) {
	if r.On() {
		v.At = Time(r.kernel.Now())
		r.lane.Versions = append(r.lane.Versions, v)
		r.Charge(v.size())
	}
}

// Plot notes that a signal now has a value, and moves by slope each second.
func (r *Recorder) Plot(signal int, value, slope float64) {
	if r == nil {
		return
	}
	s := r.lane.Series[signal]
	// A fleet's signals move with each of its clusters, so they are thinned at any detail.
	if (r.detail == Brief || r.detail == Causes || r.Narrowed()) && len(s) >= r.maxPoints {
		before := len(s)
		s = s.Thin(r.duration / Time(r.maxPoints/pointsPerSlice))
		r.Charge((len(s) - before) * pointSize)
	}
	p := Point{At: Time(r.kernel.Now()), Value: value, Slope: slope}
	if r.On() {
		p.Cause = r.kernel.Cause()
	}
	r.lane.Series[signal] = append(s, p)
	r.Charge(pointSize)
}

// SetSlope sets the slope of a signal's last point, for a slope that is only known
// afterwards.
func (r *Recorder) SetSlope(signal int, slope float64) {
	if r != nil {
		s := r.lane.Series[signal]
		s[len(s)-1].Slope = slope
	}
}
