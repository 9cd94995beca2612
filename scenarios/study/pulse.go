package study

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// maxTicks limits the number of the controller's reconciles in one measurement.
const maxTicks = 2_000_000

var errTooLong = fmt.Errorf("its delays span over %d million reconciles, which is too many to measure: lengthen its period", maxTicks/1_000_000)

var (
	errTwoRates      = errors.New("it predicts between samples, so the loop changes from one reconcile to the next: give the sensor the controller's period")
	errPredictedPods = errors.New("a Pod takes longer to start than to stop, which makes a Smith predictor on Pods too non-linear")
)

// measure returns the response of a lane with a PID controller, or with a script on a linear plant.
func measure(x experiment) (*analysis.Response, error) {
	d := x.pid()
	switch {
	case d == nil:
		return measureScript(x)
	case x.scenario.Has(api.LinearPart):
		return measureByPulse(x, controlLaw{poles: d.Poles()})
	case d.Smith.Delay > 0:
		return nil, errPredictedPods
	default:
		return measureByStep(x)
	}
}

// controlLaw is what a measurement must know of the controller.
type controlLaw struct {
	poles []complex128
	// memory is how long a pulse can echo in the controller, before only the modes of its poles are left.
	memory time.Duration
	// wrap, if set, changes the control on its way to the process.
	wrap func(api.Process) api.Process
}

// pulseTap opens a loop at the measurement. It shows the controller an error for one sample
// and none afterwards, and records what the sensor really reports.
type pulseTap struct {
	api.Process
	// bySample means that the sensor is slower than the controller, and sets the pace.
	bySample    bool
	ticks, when int64
	response    []float64
}

// pulseSize is so small that no gain can drive the output into saturation.
const pulseSize = 1e-60

func (p *pulseTap) Sense(ctx *client.Context) (api.Measurement, error) {
	m, err := p.Process.Sense(ctx)
	k := p.ticks - p.when
	p.ticks++
	if p.bySample {
		k = m.Sample - p.when
	}
	if 0 <= k && k < int64(len(p.response)) {
		p.response[k] = m.Value / pulseSize
	}
	if k == 0 {
		return api.Measurement{Value: -pulseSize}, err
	}
	return api.Measurement{}, err
}

// measureByPulse measures the loop around a linear plant.
//
// A predictor or a Kalman filter answers the controller's own moves, so the pulse also comes back without passing through
// the plant. That inner loop is measured by itself, with the plant unplugged. The margins are then those of the real
// plant: how wrong the model may be.
func measureByPulse(x experiment, law controlLaw) (*analysis.Response, error) {
	x = x.withDelay(0)
	d, o := x.pid(), *x.linear()
	predicts := d.Smith.Delay > 0 || o.Filter.Kalman
	if predicts && o.Output.Period > d.Period {
		return nil, errTwoRates
	}
	innerPoles := slices.Clone(law.poles)
	if d.Smith.Delay > 0 {
		innerPoles = append(innerPoles, d.Smith.Poles()...)
	}
	if o.Filter.Kalman {
		filter, _ := o.Kalman() // it was checked with the scenario
		innerPoles = append(innerPoles, filter.Poles...)
	}
	period, poles := max(d.Period, o.Output.Period), append(o.LoopPoles(), innerPoles...)
	delays := max(o.Delay+o.Output.Delay.Min+o.Output.Window+o.Filter.Average, d.Smith.Delay) + o.Output.Period + d.Period + law.memory
	head, each := int(delays/period)+analysis.FastModeSamples+2, int((period+d.Period-1)/d.Period)
	tail := min(tailLength(poles, period.Seconds()), max(maxTicks/10/each, 4*len(poles)))

	samples, err := pulse(x, law, head+tail)
	if err != nil {
		return nil, err
	}
	var inner, whole *analysis.Response
	if predicts {
		x.linear().Unplugged = true
		predicted, err := pulse(x, law, head+tail)
		if err != nil {
			return nil, err
		}
		inner, err = analysis.NewResponse(period.Seconds(), predicted[:head], predicted[head:], innerPoles)
		if err != nil {
			return nil, err
		}
		whole, err = analysis.NewResponse(period.Seconds(), samples[:head], samples[head:], poles)
		if err != nil {
			return nil, err
		}
		samples = floats.SubTo(make([]float64, len(samples)), samples, predicted)
	}
	response, err := analysis.NewResponse(period.Seconds(), samples[:head], samples[head:], poles)
	if err == nil {
		response.Inner, response.Whole = inner, whole
	}
	return response, err
}

// pulse returns the first n samples of the open loop's response to a pulse.
func pulse(x experiment, law controlLaw, n int) ([]float64, error) {
	d, sensor := x.pid(), *x.sensor()
	period, starts := max(d.Period, sensor.Period), alignmentCycle(d.Period, sensor.Period)
	length, each := int(sensor.Delay.Min/period)+starts+3+n, (period+d.Period-1)/d.Period
	if float64(length)*float64(each) > maxTicks || float64(length)*float64(period) > float64(sim.MaxDuration) {
		return nil, errTooLong
	}
	mean := make([]float64, n)
	for start := range starts {
		p := &pulseTap{bySample: sensor.Period > d.Period, when: int64(start + 2), response: make([]float64, n)}
		tap := func(process api.Process) api.Process {
			p.Process = process
			if law.wrap != nil {
				return law.wrap(p)
			}
			return p
		}
		stopped := x.withOpenLoop(tap, time.Duration(length)*period).run().Lanes[0].Stopped
		if stopped != "" {
			return nil, errors.New("the measurement " + stopped)
		}
		floats.AddScaled(mean, 1/float64(starts), p.response)
	}
	return mean, nil
}

// tailLength returns a number of samples that is enough to show the slowest mode, but ends
// before an unstable mode hides the others.
func tailLength(poles []complex128, period float64) int {
	const most = 5000
	slowest, growth := math.Inf(1), 0.0
	for _, p := range poles {
		growth = max(growth, real(p))
		if p != 0 {
			slowest = min(slowest, cmplx.Abs(p))
		}
	}
	return max(int(min(max(6/(slowest*period), 100), most, 10/(growth*period))), 2*len(poles)+2)
}

// alignmentCycle returns after how many samples of the slower period the two periods line up
// again. Until then a sample's age differs from tick to tick, so a pulse is tried at each
// offset.
func alignmentCycle(a, b time.Duration) int {
	const most = 24
	slow, fast := max(a, b), min(a, b)
	for n := 1; n < most; n++ {
		if fast == 0 || time.Duration(n)*slow%fast == 0 {
			return n
		}
	}
	return most
}
