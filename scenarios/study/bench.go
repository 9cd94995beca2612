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

// bench is a copy of one lane, to be altered and run. Its methods return altered
// copies, and leave the scenario that it came from as it is.
type bench struct {
	scenario spec.Scenario
	lane     spec.Lane
}

func newBench(s *spec.Scenario, lane *spec.Lane) bench {
	b := bench{*s, *lane}
	b.scenario.Observed, b.lane.Expect = nil, nil
	return b
}

// regulator returns the lane's controller that says how much, or else the one under test.
func (b *bench) regulator() *spec.Controller {
	for i := range b.lane.Alongside {
		if scales(&b.lane.Alongside[i]) && !scales(&b.lane.Controller) {
			return &b.lane.Alongside[i]
		}
	}
	return &b.lane.Controller
}

func scales(c *spec.Controller) bool { return c.Design.Role().Aim != nil }

func (b *bench) transferFunction() *linear.Config {
	return &plant.OptionsOf[linear.Options](&b.lane.Plant).Config
}

// pid returns the lane's PID controller, or nil.
func (b *bench) pid() *classic.PID {
	d, _ := b.regulator().Design.(*classic.PID)
	return d
}

// with puts a design in the regulator's place.
func (b bench) with(d controllers.Design) bench {
	b.lane.Alongside = slices.Clone(b.lane.Alongside)
	b.regulator().Design = d
	return b
}

// sensor returns the one that the regulator reads, to be changed in this bench alone.
func (b *bench) sensor() *sensor.Config {
	if b.scenario.Has(api.LinearPart) {
		return &plant.EditOptions[linear.Options](&b.lane.Plant).Output
	}
	return &plant.EditOptions[traffic.Options](&b.lane.Plant).CPU
}

// quiet takes the noise out of the sensors.
func (b bench) quiet() bench {
	b.sensor().Noise, plant.EditOptions[pods.Options](&b.lane.Plant).Ready.Noise = 0, 0
	return b
}

// later adds to the sensor's delay, and makes it a fixed one.
func (b bench) later(by time.Duration) bench {
	sensor := b.sensor()
	sensor.Delay = sim.Fixed(mean(sensor.Delay) + by)
	return b
}

func mean(d sim.Delay) time.Duration {
	if d.Median == 0 {
		return (d.Min + d.Max) / 2
	}
	sigma := math.Log(float64(d.P99)/float64(d.Median)) / distuv.UnitNormal.Quantile(0.99)
	return time.Duration(min(float64(d.Median)*math.Exp(sigma*sigma/2), float64(sim.MaxDuration)))
}

// opened leaves only the loop: nothing disturbs it, nothing limits it, and a tap
// stands between the controller and its process.
func (b bench) opened(tap func(api.Process) api.Process, length time.Duration) bench {
	d := *b.pid()
	d.Tap, d.Limits, d.Deadband = tap, api.Unlimited, 0
	b = b.with(&d).quiet()
	plant.EditOptions[linear.Options](&b.lane.Plant).Limits = api.Unlimited
	b.scenario.Timeline, b.scenario.Load, b.scenario.MeasureFrom = nil, nil, sim.Never
	b.scenario.Duration, b.scenario.EventLimit = length, 100*maxPasses
	return b
}

func (b bench) alone() *spec.Scenario {
	b.scenario.Lanes = []spec.Lane{b.lane}
	return &b.scenario
}

func (b bench) run() *record.Recording { return lab.Run(b.alone(), record.Off) }
