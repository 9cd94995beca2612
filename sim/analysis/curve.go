package analysis

import (
	"math"
	"time"
)

// Curve measures a continuous signal by joining its points with straight lines. A
// [Tracker] cannot do that, because it needs a signal that holds each value. A
// Curve is given the setpoint in advance, so it also keeps no history.
type Curve struct {
	setpoint, step, scale float64

	from, at     time.Duration
	start, value float64
	peak, trough float64
	area, iae    float64
	// These are in seconds from the start: when the signal first reached 10% and 90%
	// of the step, and when it last entered the settling band.
	low, high, entered float64
	swings             Swings
}

// Restart discards everything before a time, except the signal's value. If moves
// is false, the setpoint stays where it was, so there is no step, whatever the
// signal's distance from it.
func (c *Curve) Restart(at time.Duration, setpoint float64, moves bool) {
	v := c.value
	*c = Curve{setpoint: setpoint, from: at, at: at, start: v, value: v, peak: v, trough: v, low: math.Inf(1), high: math.Inf(1)}
	if moves {
		c.step = setpoint - v
	}
	c.scale = Scale(c.step, setpoint)
	c.swings.Grain = c.Grain()
	c.swings.Restart(at, v)
}

// Band returns how near to the setpoint the signal must be to have settled.
func (c *Curve) Band() float64 { return SettlingBand * c.scale }

// Grain returns the smallest movement that counts as a swing.
func (c *Curve) Grain() float64 { return c.scale / 1000 }

// Join extends the signal in a straight line to a point, which may be at the same
// instant.
func (c *Curve) Join(at time.Duration, v float64) {
	began, d := (c.at - c.from).Seconds(), (at - c.at).Seconds()
	reaches := func(level float64) float64 { return began + float64(d*(level-c.value)/(v-c.value)) }
	before, after := c.value-c.setpoint, v-c.setpoint
	c.area += float64((c.value + v) / 2 * d)
	c.iae += absoluteArea(before, after, d)
	if math.Abs(before) >= c.Band() && math.Abs(after) < c.Band() {
		c.entered = reaches(c.setpoint + math.Copysign(c.Band(), before))
	}
	if c.step != 0 {
		share := (v - c.start) / c.step
		if share >= riseLow && math.IsInf(c.low, 1) {
			c.low = reaches(c.start + riseLow*c.step)
		}
		if share >= riseHigh && math.IsInf(c.high, 1) {
			c.high = reaches(c.start + riseHigh*c.step)
		}
	}
	c.at, c.value, c.peak, c.trough = at, v, max(c.peak, v), min(c.trough, v)
	c.swings.Add(at, v)
}

// Finish summarizes the signal up to its last point.
func (c *Curve) Finish() (Summary, Step) {
	summary := Summary{Final: c.value, Peak: c.peak, Trough: c.trough, Mean: c.value, Reversals: c.swings.Count}
	if c.at > c.from {
		summary.Mean = c.area / (c.at - c.from).Seconds()
	}
	step := Step{Overshoot: overshoot(c.step, c.setpoint, c.peak, c.trough), SettlingTime: c.entered, SteadyStateError: c.setpoint - c.value, IAE: c.iae}
	if math.Abs(step.SteadyStateError) >= c.Band() {
		step.SettlingTime = math.Inf(1)
	}
	if c.step != 0 {
		step.RiseTime = c.high
		if !math.IsInf(c.high, 1) {
			step.RiseTime -= c.low
		}
	}
	return summary, step
}
