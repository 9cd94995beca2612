package study

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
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

// measure returns the response of a lane with a PID controller.
func measure(x experiment) (*analysis.Response, error) {
	if x.scenario.Has(api.LinearPart) {
		return measureByPulse(x.withDelay(0))
	}
	return measureByStep(x)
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
func measureByPulse(x experiment) (*analysis.Response, error) {
	d, sensor, plant := x.pid(), *x.sensor(), x.transferFunction()
	period, poles := max(d.Period, sensor.Period), append(plant.Poles(), d.Poles()...)
	delays := plant.Delay + sensor.Delay.Min + sensor.Window + sensor.Period + d.Period
	head, each := int(delays/period)+analysis.FastModeSamples+2, int((period+d.Period-1)/d.Period)
	tail, starts := min(tailLength(poles, period.Seconds()), max(maxTicks/10/each, 4*len(poles))), alignmentCycle(d.Period, sensor.Period)
	lead := int(sensor.Delay.Min/period) + starts + 3
	if samples := float64(lead + head + tail); samples*float64(each) > maxTicks || samples*float64(period) > float64(sim.MaxDuration) {
		return nil, errTooLong
	}
	sum := make([]float64, head+tail)
	for start := range starts {
		p := &pulseTap{bySample: sensor.Period > d.Period, when: int64(start + 2), response: make([]float64, len(sum))}
		tap := func(process api.Process) api.Process { p.Process = process; return p }
		stopped := x.withOpenLoop(tap, time.Duration(lead+len(sum))*period).run().Lanes[0].Stopped
		if stopped != "" {
			return nil, errors.New("the measurement " + stopped)
		}
		floats.AddScaled(sum, 1/float64(starts), p.response)
	}
	return analysis.NewResponse(period.Seconds(), sum[:head], sum[head:], poles)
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
