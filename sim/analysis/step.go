package analysis

import (
	"cmp"
	"math"
)

// The thresholds, as shares of the step.
const (
	riseLow, riseHigh = 0.1, 0.9
	// SettlingBand is how near to its setpoint a signal must stay.
	SettlingBand = 0.02
)

// Step describes how a signal answered a step toward a setpoint. Times are
// seconds from the tracker's start, and +Inf if the thing never happened.
//
// The step is the setpoint less the starting value. If that is zero, as after
// a disturbance, percentages are of the setpoint, or of 1 if that is zero too.
type Step struct {
	// Overshoot is how far the signal went past the setpoint, in percent of
	// the step. With no step, it is how far the signal went above.
	Overshoot float64
	// RiseTime is from first reaching 10% of the step to first reaching 90%.
	// With no step it is zero.
	RiseTime float64
	// SettlingTime is when the signal last came within 2% of the step from the
	// setpoint. The edge of the band is outside it.
	SettlingTime float64
	// SteadyStateError is the setpoint less the final value.
	SteadyStateError float64
	// IAE is the integral of |setpoint − signal| over time.
	IAE float64
}

// Step measures a finished signal against a setpoint.
func (t *Tracker) Step(setpoint float64) Step {
	step := setpoint - t.start
	scale := Scale(step, setpoint)
	s := Step{Overshoot: overshoot(step, setpoint, t.peak, t.trough), SteadyStateError: setpoint - t.value}

	outside := func(v float64) bool { return math.Abs(setpoint-v)/scale >= SettlingBand }
	for _, l := range t.levels {
		s.IAE += float64(math.Abs(setpoint-l.value) * l.held.Seconds())
		if outside(l.value) {
			s.SettlingTime = max(s.SettlingTime, (l.last - t.from).Seconds())
		}
	}
	if outside(t.value) {
		s.SettlingTime = math.Inf(1)
	}
	if step != 0 {
		s.RiseTime = t.riseTime(step)
	}
	return s
}

// Scale returns the quantity that percentages are relative to: the step, or else
// the setpoint, or else 1.
func Scale(step, setpoint float64) float64 { return math.Abs(cmp.Or(step, setpoint, 1)) }

func overshoot(step, setpoint, peak, trough float64) float64 {
	beyond := peak - setpoint
	if step < 0 {
		beyond = setpoint - trough
	}
	return 100 * max(beyond, 0) / Scale(step, setpoint)
}

func (t *Tracker) riseTime(step float64) float64 {
	var low *level
	for i := range t.levels { // in the order they were first reached
		l := &t.levels[i]
		share := (l.value - t.start) / step
		if low == nil && share >= riseLow {
			low = l
		}
		if share >= riseHigh {
			return (l.first - low.first).Seconds()
		}
	}
	return math.Inf(1)
}
