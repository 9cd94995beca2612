package sim

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// Time is an instant: the virtual time since the run began.
type Time = time.Duration

// Never is later than any instant of a run.
const Never Time = math.MaxInt64

// Cause identifies a recorded event. Zero means no event. A timer saves the cause
// that was current when it was set and restores it when it fires, so the model
// does not have to pass causes around.
type Cause int32

// limitWindow is the span of virtual time that the event limit covers. A limit on
// the whole run could not distinguish a busy loop from a long, quiet run.
const limitWindow = 24 * time.Hour

// LimitError reports that a run was stopped for using too many events.
type LimitError struct{ Limit int64 }

func (e *LimitError) Error() string {
	return fmt.Sprintf("exceeded the limit of %d events in a simulated day", e.Limit)
}

// ErrInterrupted reports that a run was ended from outside: see [Kernel.SetInterrupt].
var ErrInterrupted = errors.New("interrupted")

// interruptPeriod is how many events pass between two checks for an interrupt.
const interruptPeriod = 1024

// Kernel holds the clock and the pending timers of one simulation. It is not safe
// for concurrent use: each parallel run has its own kernel.
type Kernel struct {
	now       Time
	until     Time
	seed      uint64
	cause     Cause
	timerHeap timerHeap
	order     uint64 // the sequence number of the last timer that was set
	shuffle   shuffle

	limit         int64
	windowEvents  int64 // events since the window began
	earlierEvents int64 // events in all earlier windows
	windowEnd     Time
	halted        error

	interrupted func() bool
	nextCheck   int64 // the count of events at which interrupted is next called

	processes []*Process

	beforeAdvance func(to Time)
}

// New returns a kernel at time zero, with no event limit.
func New(seed uint64) *Kernel {
	return &Kernel{seed: seed, order: firstOrdinary, limit: math.MaxInt64, windowEnd: limitWindow, nextCheck: math.MaxInt64}
}

// Now returns the current instant.
func (k *Kernel) Now() Time { return k.now }

// Cause returns the recorded event that caused the running code to run.
func (k *Kernel) Cause() Cause { return k.cause }

// SetCause makes c the cause of whatever the running code does next.
func (k *Kernel) SetCause(c Cause) { k.cause = c }

// SetLimit makes Run fail with a [LimitError] once more than n events fall in
// one simulated day.
func (k *Kernel) SetLimit(n int) { k.limit = int64(n) }

// SetInterrupt makes Run fail with [ErrInterrupted] soon after interrupted returns
// true. A nil function is ignored.
func (k *Kernel) SetInterrupt(interrupted func() bool) {
	if interrupted != nil {
		k.interrupted, k.nextCheck = interrupted, k.Events()+interruptPeriod
	}
}

// LastDue returns when the last of the timers that are due by until will fire, or now if there is none.
func (k *Kernel) LastDue(until Time) Time {
	last := k.now
	for i := range k.timerHeap.slots {
		if s := &k.timerHeap.slots[i]; s.live() && s.at <= until {
			last = max(last, s.at)
		}
	}
	return last
}

// Scanned counts a scan of n objects against the event limit, at ten objects per
// event. Without it, a controller that lists a growing number of Pods could run
// for hours on very few events.
func (k *Kernel) Scanned(n int) { k.windowEvents += int64(n / 10) }

// DiscountEvent subtracts one event from the count. Call it for an event that exists only
// in recorded runs, so that recording does not change when a run reaches the
// limit.
func (k *Kernel) DiscountEvent() { k.windowEvents-- }

// Events returns the number of events so far, counted as they are for the limit.
func (k *Kernel) Events() int64 { return k.earlierEvents + k.windowEvents }

// Halt makes Run return err once the current event is over.
func (k *Kernel) Halt(err error) {
	if k.halted == nil {
		k.halted = err
	}
}

// Run fires every event up to and including until, and leaves the clock there.
// If it is halted or passes its limit, the clock stays where that happened.
func (k *Kernel) Run(until Time) error {
	k.until = until
	for k.halted == nil {
		fired := k.step(until)
		if !fired {
			return nil
		}
	}
	return k.halted
}

// step fires the next event or, if none is due by until, moves the clock there and reports false.
func (k *Kernel) step(until Time) bool {
	t := k.timerHeap.take(until)
	if t == nil {
		k.moveClock(until)
		return false
	}
	k.advance(t.at)
	if t.racing && k.Shuffling() && k.timerHeap.next() == k.now {
		*k.shuffle.hits++
	}
	k.cause = t.cause
	t.fire()
	return true
}

// advance moves the clock to the instant of one more event.
func (k *Kernel) advance(to Time) {
	k.moveClock(to)
	if to >= k.windowEnd {
		k.earlierEvents += k.windowEvents
		k.windowEvents, k.windowEnd = 0, to-to%limitWindow+limitWindow
	}
	k.windowEvents++
	if k.windowEvents > k.limit {
		k.Halt(&LimitError{k.limit})
	}
	if k.Events() >= k.nextCheck {
		k.nextCheck = k.Events() + interruptPeriod
		if k.interrupted() {
			k.Halt(ErrInterrupted)
		}
	}
}

func (k *Kernel) moveClock(to Time) {
	if k.beforeAdvance != nil && to > k.now {
		k.beforeAdvance(to)
	}
	k.now = to
}

// BeforeAdvance registers a function to call just before the clock moves, with the
// time that it moves to. The function sees the state that lasts until then, and
// must not change it. Passing nil removes the function.
func (k *Kernel) BeforeAdvance(observe func(to Time)) { k.beforeAdvance = observe }

// Later returns the instant d from now, or Never if d is Never.
func (k *Kernel) Later(d time.Duration) Time {
	if d >= Never-k.now {
		return Never
	}
	return k.now + d
}

// Close kills every process. A kernel that has started one must be closed.
func (k *Kernel) Close() {
	for len(k.processes) > 0 {
		k.processes[len(k.processes)-1].Kill()
	}
}
