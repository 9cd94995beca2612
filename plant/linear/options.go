package linear

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/statespace"
)

// Options holds the options of the plant and of its sensor.
type Options struct {
	Config
	Output sensor.Config
	Filter FilterConfig
	Probe
}

// Probe holds the changes that a measurement of the loop makes. No scenario file sets them.
type Probe struct {
	// Noiseless removes the noise, though a filter is still designed for it.
	Noiseless bool
	// Unplugged makes every sample zero. What a controller then reads is only a prediction.
	Unplugged bool
	// Tap, if set, wraps the sensor and the actuator.
	Tap func(api.Process) api.Process
}

// FilterConfig says how the sensor's samples become the value that a controller reads.
type FilterConfig struct {
	Kalman  bool
	Average time.Duration
}

func (o *Options) sensorType() decl.Type {
	filter := decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Required("average", decl.Period(&o.Filter.Average), "A controller reads the mean of the samples of this long a time.")}
	})
	filter.Name = "none, kalman or mapping"
	filter.Scalar = decl.OneOf(&o.Filter, decl.Choice[FilterConfig]{Word: "none"}, decl.Choice[FilterConfig]{Word: "kalman", Value: FilterConfig{Kalman: true}}).Scalar
	return decl.Mapping(func() []decl.Field {
		return append(o.Output.Fields(), decl.Option("filter", filter, "none",
			"What a controller reads in place of the latest sample. With kalman, it is a Kalman filter's estimate of the output now, which needs a plant in state space with noise."))
	}).Checked(o.checkSensor)
}

func (o *Options) checkSensor() *decl.Problem {
	switch s := o.Output; {
	case s.Period == 0 && s.Delay != sim.Fixed(s.Delay.Min):
		return &decl.Problem{Key: "delay", What: "a varying delay needs a sensor that takes samples", Hint: "give the sensor a period, or a fixed delay"}
	case s.Period == 0 && o.Filter != FilterConfig{}:
		return &decl.Problem{Key: "filter", What: "a filter needs a sensor that takes samples", Hint: "give the sensor a period, such as period: 1s"}
	case o.Filter.Kalman && s.Noise == 0:
		return &decl.Problem{Key: "filter", What: "a Kalman filter weighs each sample by its noise, and this sensor has none", Hint: "give the sensor some, such as noise: 0.01"}
	case o.Filter.Kalman && s.Window != 0:
		return &decl.Problem{Key: "window", What: "a Kalman filter needs samples of an instant", Hint: "remove the window: the filter does its own averaging"}
	}
	return nil
}

// checkFilter checks the filter against the plant.
func (o *Options) checkFilter() *decl.Problem {
	switch {
	case !o.Filter.Kalman:
		return nil
	case isZero(slices.Concat(o.Noise.Covariance...)):
		return &decl.Problem{
			What: "sensors.output.filter is kalman, and without process noise such a filter would ignore every sample",
			Hint: "give plant.linear in state space, as a, b and c, with noise: {covariance: …}",
		}
	}
	if _, ok := o.Kalman(); !ok {
		return &decl.Problem{
			What: "sensors.output.filter is kalman, but the plant has an unstable mode that the samples do not show, so no estimate could follow it",
			Hint: "measure that mode's states too; without the filter, `loopsim analyze` names them",
		}
	}
	return nil
}

// Kalman designs the Kalman filter for the plant and its sensor.
func (o *Options) Kalman() (statespace.Kalman, bool) {
	return o.Sensed().Kalman(o.Noise.Covariance, o.Output.Noise*o.Output.Noise, o.Output.Period.Seconds())
}

// newFilter returns the sensor's filter, or nil.
func (o *Options) newFilter(p *Plant) filter {
	switch {
	case o.Filter.Kalman:
		design, _ := o.Kalman() // checkFilter has seen it succeed
		return &kalmanFilter{kernel: p.kernel, model: p.model, nextGain: design.Gains(o.Initial), output: p.outputRow, deadTime: o.Delay}
	case o.Filter.Average > 0:
		return &movingAverage{kernel: p.kernel, length: max(int(o.Filter.Average/o.Output.Period), 1)}
	default:
		return nil
	}
}

// describeSensor says how old and how exact a controller's measurement is.
func (o *Options) describeSensor() string {
	switch text := o.Output.Describe(); {
	case o.Filter.Kalman:
		return text + ", Kalman filter"
	case o.Filter.Average > 0:
		return text + ", " + decl.FormatDuration(o.Filter.Average) + " moving average"
	default:
		return text
	}
}
