package study

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// experiment is a copy of one lane, to be modified and run. Its methods return modified
// copies, and do not change the original scenario.
type experiment struct {
	scenario spec.Scenario
	lane     spec.Lane
	// pods, if set, saves measuring the Pods again. Only the gains may change while it is.
	pods *podResponse
}

func newExperiment(s *spec.Scenario, lane *spec.Lane) experiment {
	x := experiment{scenario: *s, lane: *lane}
	x.scenario.Observed, x.lane.Expect = nil, nil
	return x
}

// regulator returns the lane's autoscaler if it has one, and otherwise the controller under
// test.
func (x *experiment) regulator() *spec.Controller {
	for i := range x.lane.Alongside {
		if isAutoscaler(&x.lane.Alongside[i]) && !isAutoscaler(&x.lane.Controller) {
			return &x.lane.Alongside[i]
		}
	}
	return &x.lane.Controller
}

func isAutoscaler(c *spec.Controller) bool { return c.Design.Role().Aim != nil }

// linear returns the options of the linear plant. Changes to them affect only this experiment.
func (x *experiment) linear() *linear.Options {
	return plant.EditOptions[linear.Options](&x.lane.Plant)
}

// pid returns the lane's PID controller, or nil.
func (x *experiment) pid() *classic.PID {
	d, _ := x.regulator().Design.(*classic.PID)
	return d
}

// with replaces the regulator's design.
func (x experiment) with(d controllers.Design) experiment {
	x.lane.Alongside = slices.Clone(x.lane.Alongside)
	x.regulator().Design = d
	return x
}

// sensor returns the configuration of the sensor that the regulator reads. Changes to it
// affect only this experiment.
func (x *experiment) sensor() *sensor.Config {
	if x.scenario.Has(api.LinearPart) {
		return &x.linear().Output
	}
	return &plant.EditOptions[traffic.Options](&x.lane.Plant).CPU
}

// withoutNoise removes the noise from the sensors and the plant.
func (x experiment) withoutNoise() experiment {
	if x.scenario.Has(api.LinearPart) {
		x.linear().Noiseless = true
		return x
	}
	x.sensor().Noise, plant.EditOptions[pods.Options](&x.lane.Plant).Ready.Noise = 0, 0
	return x
}

// withDelay adds to the sensor's mean delay, and makes the delay constant.
func (x experiment) withDelay(by time.Duration) experiment {
	sensor := x.sensor()
	sensor.Delay = sim.Fixed(mean(sensor.Delay) + by)
	return x
}

func mean(d sim.Delay) time.Duration {
	if d.Median == 0 {
		return (d.Min + d.Max) / 2
	}
	sigma := math.Log(float64(d.P99)/float64(d.Median)) / distuv.UnitNormal.Quantile(0.99)
	return time.Duration(min(float64(d.Median)*math.Exp(sigma*sigma/2), float64(sim.MaxDuration)))
}

// withOpenLoop inserts a tap between the PID controller and its process, in a run that is [experiment.undisturbed].
func (x experiment) withOpenLoop(tap func(api.Process) api.Process, length time.Duration) experiment {
	d := *x.pid()
	d.Tap, d.Limits, d.Deadband, d.FeedForward = tap, api.Unlimited, 0, classic.FeedForward{}
	return x.with(&d).undisturbed(length)
}

// undisturbed removes the timeline, the noise and the plant's limits, and sets the length of the run.
func (x experiment) undisturbed(length time.Duration) experiment {
	x = x.withoutNoise()
	o := x.linear()
	o.Limits, o.Initial = api.Unlimited, nil
	x.scenario.Timeline, x.scenario.Load, x.scenario.MeasureFrom = nil, nil, sim.Never
	x.scenario.Duration, x.scenario.EventLimit = length, 100*maxTicks
	return x
}

// withoutPrediction removes a Smith predictor and a Kalman filter.
func (x experiment) withoutPrediction() experiment {
	d := *x.pid()
	d.Smith, x.linear().Filter.Kalman = classic.SmithModel{}, false
	return x.with(&d)
}

func (x experiment) singleLane() *spec.Scenario {
	x.scenario.Lanes = []spec.Lane{x.lane}
	return &x.scenario
}

func (x experiment) run() *record.Recording { return lab.Run(x.singleLane(), record.Off) }
