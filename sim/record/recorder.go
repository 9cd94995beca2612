package record

import (
	"fmt"

	"github.com/loopsim/loopsim/sim"
)

// Detail is how much of a run is kept, beyond its results.
type Detail int

const (
	// Off keeps nothing, so memory does not grow with the run.
	Off Detail = iota
	// SignalsOnly keeps each signal exactly, and no events.
	SignalsOnly
	// Brief keeps what a chart and an explanation need, in bounded memory: it
	// leaves out long stretches of idle passes, and thins very long signals.
	// A run of ordinary size is kept whole.
	Brief
	// Full keeps everything.
	Full
)

const (
	// MaxSize is how many events and points a lane may hold. A lane that must
	// keep more is stopped.
	MaxSize = 2_000_000

	briefEvents  = 100_000 // in all
	briefRoutine = 5_000   // in a row
	briefPoints  = 100_000 // in a series, which is then thinned to
	briefSlices  = 8_192   // this many stretches
)

// ErrTooLarge is why a lane stops when it reaches [MaxSize].
var ErrTooLarge = fmt.Errorf("filled its recording, which holds %d events and points", MaxSize)

// Recorder fills in a lane while it runs. Every method may be called on nil,
// but callers ask [Recorder.On] first, so as not to build an event for nothing.
type Recorder struct {
	kernel   *sim.Kernel
	lane     *Lane
	detail   Detail
	duration Time
	size     int
	standing map[string]Standing // the last of each topic
	routine  int                 // events since the last one that was not
	whose    func(name string) Concern
}

// NewRecorder returns a recorder into lane for a run of the given duration
// and number of signals, or nil if detail is [Off].
func NewRecorder(k *sim.Kernel, lane *Lane, detail Detail, duration sim.Time, signals int) *Recorder {
	if detail == Off {
		return nil
	}
	lane.Series = make([]Series, signals)
	return &Recorder{kernel: k, lane: lane, detail: detail, duration: Time(duration)}
}

// On reports whether events are being kept.
func (r *Recorder) On() bool {
	return r != nil && (r.detail == Full || r.detail == Brief && len(r.lane.Events) < briefEvents)
}

// Attentive is like On, for an event that an idle controller makes.
func (r *Recorder) Attentive() bool { return r.On() && (r.detail == Full || r.routine < briefRoutine) }

// Emit records e as happening now, and returns its ID, or zero if it was not
// kept. Its cause is the kernel's.
func (r *Recorder) Emit(e Event) ID {
	if !r.On() || r.Hides(e.Name) && e.Type != Alerted {
		return 0
	}
	if !e.routine() {
		r.routine = 0
	} else if r.routine++; r.detail == Brief && r.routine > briefRoutine {
		return 0
	}
	e.ID, e.At, e.Cause = ID(len(r.lane.Events)+1), Time(r.kernel.Now()), r.kernel.Cause()
	r.lane.Events = append(r.lane.Events, e)
	r.grow()
	return e.ID
}

// Lead records e and makes it the cause of what the running code does next.
func (r *Recorder) Lead(e Event) ID {
	if r == nil {
		return 0
	}
	id := r.Emit(e)
	r.kernel.SetCause(id)
	return id
}

// Queued notes what an [Enqueue] event came to.
func (r *Recorder) Queued(id ID, merged, preempts bool) {
	if e := r.lane.Event(id); e != nil {
		e.Merged, e.Preempts = merged, preempts
	}
}

// Reword gives an event its text.
func (r *Recorder) Reword(id ID, text string) {
	if e := r.lane.Event(id); e != nil {
		e.Text = text
	}
}

// AddVersion keeps a version of an object.
func (r *Recorder) AddVersion(v Version) {
	if r.On() {
		v.At = Time(r.kernel.Now())
		r.lane.Versions = append(r.lane.Versions, v)
	}
}

// Keeps reports whether the state of a database is being kept.
func (r *Recorder) Keeps() bool {
	return r != nil && r.detail >= Brief && (r.detail == Full || r.lane.Database == nil || len(r.lane.Database.Instances) < briefEvents)
}

// Database returns the lane's database, for a caller that has asked Keeps.
func (r *Recorder) Database() *Database {
	if r.lane.Database == nil {
		r.lane.Database = &Database{Instances: []Instance{}}
	}
	return r.lane.Database
}

// AddInstance keeps the state of an instance from now on.
func (r *Recorder) AddInstance(i Instance) {
	i.At, i.After = Time(r.kernel.Now()), ID(len(r.lane.Events))
	d := r.Database()
	d.Instances = append(d.Instances, i)
	r.grow()
}

// AddPartition keeps a partition.
func (r *Recorder) AddPartition(p Partition) {
	if r.On() {
		r.lane.Partitions = append(r.lane.Partitions, p)
	}
}

// Plot notes that a signal now has a value, and moves by slope each second.
func (r *Recorder) Plot(signal int, value, slope float64) {
	if r == nil {
		return
	}
	now, s := Time(r.kernel.Now()), r.lane.Series[signal]
	if (r.detail == Brief || r.Narrowed()) && len(s) >= briefPoints { // a fleet's signals move with each of its clusters
		s = s.Thin(r.duration / briefSlices)
	}
	p := Point{At: now, Value: value, Slope: slope}
	if r.On() {
		p.Cause = r.kernel.Cause()
	}
	r.lane.Series[signal] = append(s, p)
	if !r.Narrowed() {
		r.grow()
	}
}

// Steer gives a signal's last point the slope that, as it turns out, it has had.
func (r *Recorder) Steer(signal int, slope float64) {
	if r != nil {
		s := r.lane.Series[signal]
		s[len(s)-1].Slope = slope
	}
}

func (r *Recorder) grow() {
	if r.size++; r.size > MaxSize && r.detail != Brief {
		r.kernel.Halt(ErrTooLarge)
	}
}
