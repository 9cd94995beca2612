package analysis

import (
	"cmp"
	"math"
	"time"
)

// Tracking measures a signal against the setpoint that is in force at each moment. A [Step] is
// toward one setpoint, so it would count following an earlier one as overshoot and as error.
type Tracking struct {
	from, at        time.Duration
	value, setpoint float64
	iae             float64
	// changed means that the setpoint changed after from.
	changed bool

	// The current step began at since, with the signal at start and the setpoint at previous.
	since           time.Duration
	start, previous float64
	peak, trough    float64
	// overshoot is the largest overshoot of the earlier steps.
	overshoot float64
}

// Restart forgets everything before a time, except the signal's value and the setpoint.
func (t *Tracking) Restart(at time.Duration) {
	*t = Tracking{from: at, at: at, value: t.value, setpoint: t.setpoint}
	t.beginStep(at)
}

func (t *Tracking) beginStep(at time.Duration) {
	t.since, t.start, t.previous, t.peak, t.trough = at, t.value, t.setpoint, t.value, t.value
}

// Join extends the signal in a straight line to a point, which may be at the same
// instant.
func (t *Tracking) Join(at time.Duration, v float64) {
	t.iae += absoluteArea(t.value-t.setpoint, v-t.setpoint, (at - t.at).Seconds())
	t.at, t.value, t.peak, t.trough = at, v, max(t.peak, v), min(t.trough, v)
}

// Set makes the signal keep its value until a time, and then step to v.
func (t *Tracking) Set(at time.Duration, v float64) {
	t.Join(at, t.value)
	t.Join(at, v)
}

// SetSetpoint changes the setpoint at a time, until which the signal keeps its value. Changes of one instant are one step.
func (t *Tracking) SetSetpoint(at time.Duration, setpoint float64) {
	if setpoint == t.setpoint {
		return
	}
	t.Join(at, t.value)
	if at > t.since {
		t.overshoot = max(t.overshoot, t.currentOvershoot())
		t.beginStep(at)
	}
	t.setpoint, t.changed = setpoint, t.changed || at > t.from
}

// currentOvershoot is in percent of the distance that the signal had to travel, or
// of the setpoint's change if that is larger. Otherwise a setpoint that lands next
// to a moving signal would make any movement a huge overshoot.
func (t *Tracking) currentOvershoot() float64 {
	way, change := t.setpoint-t.start, t.setpoint-t.previous
	if change == 0 && math.Abs(way) < SettlingBand*Scale(0, t.setpoint) {
		way = 0
	}
	step := math.Copysign(max(math.Abs(way), math.Abs(change)), cmp.Or(way, change))
	return overshoot(step, t.setpoint, t.peak, t.trough)
}

// Correct ends the signal at a time. If the setpoint has changed since the start, it replaces a step's
// overshoot with the largest of any change, and its IAE with that against the setpoint in force.
func (t *Tracking) Correct(s Step, end time.Duration) Step {
	if t.changed {
		t.Join(end, t.value)
		s.Overshoot, s.IAE = max(t.overshoot, t.currentOvershoot()), t.iae
	}
	return s
}

// absoluteArea integrates |x| over some seconds, in which x goes in a straight line from before to after.
func absoluteArea(before, after, seconds float64) float64 {
	if before*after < 0 {
		return float64((before*before + after*after) / math.Abs(after-before) / 2 * seconds)
	}
	return float64(math.Abs(before+after) / 2 * seconds)
}
