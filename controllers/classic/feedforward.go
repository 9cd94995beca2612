package classic

import (
	"sort"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
)

// FeedForward is control that does not wait for an error. It acts on a measurement of the disturbance, or on a schedule
// that predicts it. It is not part of the loop, so it does not change the margins, and feedback must correct whatever it
// gets wrong.
type FeedForward struct {
	gain     float64
	schedule []scheduled
	every    time.Duration
}

type scheduled struct {
	at  time.Duration
	add float64
}

// at returns what to add to the control.
func (f *FeedForward) at(now sim.Time, p api.Process) float64 {
	return f.gain*f.load(p) + f.scheduledAt(now)
}

// alreadyApplied returns how much of the actuator's position a controller that starts now takes for feed-forward. Its
// predecessor is assumed to have kept up, so a change that came while it was down is left to the feedback.
func (f *FeedForward) alreadyApplied(now sim.Time, p api.Process) float64 {
	if now < time.Second { // there was no predecessor
		return f.gain * f.load(p)
	}
	return f.at(now, p)
}

// load measures the disturbance only if it is used, because a Kalman filter learns of it from the measurement.
func (f *FeedForward) load(p api.Process) float64 {
	if f.gain == 0 {
		return 0
	}
	return p.Load()
}

func (f *FeedForward) scheduledAt(now sim.Time) (control float64) {
	repeating := f.every > 0 && now >= f.every
	if repeating {
		now %= f.every
	}
	switch passed := sort.Search(len(f.schedule), func(i int) bool { return f.schedule[i].at > now }); {
	case passed > 0:
		control = f.schedule[passed-1].add
	case repeating: // the last entry of the cycle before still holds
		control = f.schedule[len(f.schedule)-1].add
	}
	return control
}

func (f *FeedForward) isOn() bool { return f.gain != 0 || f.schedule != nil }
