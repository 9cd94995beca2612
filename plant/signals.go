package plant

import (
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// Signal is an index into a part's Signals.
type Signal int

// signalState is the running state of one signal.
type signalState struct {
	analysis.Tracker
	// hasSetpoint means that the signal has a setpoint, and so is tracked as a series of levels. isSetpoint means that it is the
	// setpoint of another signal.
	hasSetpoint, isSetpoint bool
	tracking                analysis.Tracking
	last                    record.Point
	curve                   *Curve
	// follow, unless nil, is called with each new point.
	follow        func(record.Point)
	boundCheckers []*boundChecker
}

func (c *signalState) setLast(p record.Point) {
	c.last = p
	if c.follow != nil {
		c.follow(p)
	}
	for _, g := range c.boundCheckers {
		g.addPoint(p)
	}
}

// Follow calls follow with a signal's current point, and then with each new point. A signal can have only one
// follower.
func (l *LaneObserver) Follow(name string, follow func(record.Point)) {
	c := &l.signals[l.Plant.Config.place(name)]
	c.follow = follow
	follow(c.last)
}

// Last returns a signal's latest point.
func (o *Observer) Last(s Signal) record.Point { return o.signals[o.first+int(s)].last }

// Set is like Hold, for an integer.
func (o *Observer) Set(s Signal, value int) { o.Hold(s, float64(value)) }

// Hold steps a signal to a value, unless it is there already.
func (o *Observer) Hold(s Signal, value float64) {
	if o.signals[o.first+int(s)].last.Value != value {
		o.Plot(s, value, 0)
	}
}

// Plot gives a signal a value, and a slope per second from now on.
func (o *Observer) Plot(s Signal, value, slope float64) {
	place, now := o.first+int(s), o.Kernel.Now()
	c := &o.signals[place]
	if c.hasSetpoint {
		c.Set(now, value)
		c.tracking.Set(now, value)
	} else {
		c.Ramp(now, value, slope)
	}
	if c.isSetpoint {
		for i, setpoint := range o.Plant.Config.setpoints {
			if setpoint == place && o.signals[i].hasSetpoint {
				o.signals[i].tracking.SetSetpoint(now, value)
			}
		}
	}
	c.setLast(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.Recorder.Plot(place, value, slope)
}

// Bend changes a signal's slope without a jump. A rounding error in the value does not count as a reversal.
func (o *Observer) Bend(s Signal, value, slope float64) {
	place, now := o.first+int(s), o.Kernel.Now()
	c := &o.signals[place]
	c.Bend(now, value, slope)
	c.setLast(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.Recorder.Plot(place, value, slope)
}

// Curve is a smooth signal. The slope of each segment is known only when the next point is known.
type Curve struct {
	// Peek returns the current value, without adding a point.
	Peek func() float64
	// Response holds the curve's statistics. Its part must fill them in by the end of the run.
	Response *Response
}

// Smooth makes a signal a curve. It must be called before the signal is first plotted.
func (o *Observer) Smooth(s Signal, curve Curve) {
	c := &o.signals[o.first+int(s)]
	c.curve, c.hasSetpoint = &curve, false
}

// Join gives a curve its next point, with a straight line from the last.
func (o *Observer) Join(s Signal, next record.Point) {
	place := o.first + int(s)
	c := &o.signals[place]
	if last := c.last; next.At > last.At {
		last.Slope = (next.Value - last.Value) / (next.At - last.At).Seconds()
		c.setLast(last)
		o.Recorder.SetSlope(place, last.Slope)
	}
	c.setLast(next)
	o.Recorder.Plot(place, next.Value, 0)
}

// Indicator returns 1 for true, and 0 for false.
func Indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Shift sets one term of a sum to a new value, and updates the sum.
func Shift(sum, term *float64, to float64) {
	if *term != to {
		*sum, *term = record.Tidy(*sum-*term+to), to
	}
}

// Stopwatch adds up the time for which something holds.
type Stopwatch struct {
	Running bool
	// Total is as of the last call of Set.
	Total sim.Time
	since sim.Time
}

// Set starts or stops the stopwatch, and brings Total up to date.
func (s *Stopwatch) Set(now sim.Time, running bool) {
	if s.Running {
		s.Total += now - s.since
	}
	s.Running, s.since = running, now
}
