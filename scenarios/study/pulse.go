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

// maxPasses bounds the controller's passes in one measurement.
const maxPasses = 2_000_000

var errTooLong = fmt.Errorf("its delays span over %d million passes, which is too many to measure: lengthen its period", maxPasses/1_000_000)

// measure returns the response of a lane with a PID controller.
func measure(b bench) (*analysis.Response, error) {
	if b.scenario.Has(api.LinearPart) {
		return pulse(b.later(0))
	}
	return nudge(b)
}

// pulser cuts a loop at the measurement. The controller is shown an error for one
// sample, and none after; what the sensor really says is kept.
type pulser struct {
	api.Process
	// bySample means that the sensor is slower than the controller, and sets the pace.
	bySample     bool
	passes, when int64
	heard        []float64
}

// pulseSize is so small that no gain can take the output to where it would be held.
const pulseSize = 1e-60

func (p *pulser) Sense(ctx *client.Context) (api.Measurement, error) {
	m, err := p.Process.Sense(ctx)
	k := p.passes - p.when
	p.passes++
	if p.bySample {
		k = m.Sample - p.when
	}
	if 0 <= k && k < int64(len(p.heard)) {
		p.heard[k] = m.Value / pulseSize
	}
	if k == 0 {
		return api.Measurement{Value: -pulseSize}, err
	}
	return api.Measurement{}, err
}

// pulse measures the loop around a linear plant.
func pulse(b bench) (*analysis.Response, error) {
	d, sensor, plant := b.pid(), *b.sensor(), b.transferFunction()
	period, poles := max(d.Period, sensor.Period), append(plant.Poles(), d.Poles()...)
	delays := plant.Delay + sensor.Delay.Min + sensor.Window + sensor.Period + d.Period
	head, each := int(delays/period)+analysis.FastModeSamples+2, int((period+d.Period-1)/d.Period)
	tail, starts := min(tailLength(poles, period.Seconds()), max(maxPasses/10/each, 4*len(poles))), beat(d.Period, sensor.Period)
	lead := int(sensor.Delay.Min/period) + starts + 3
	if samples := float64(lead + head + tail); samples*float64(each) > maxPasses || samples*float64(period) > float64(sim.MaxDuration) {
		return nil, errTooLong
	}
	sum := make([]float64, head+tail)
	for start := range starts {
		p := &pulser{bySample: sensor.Period > d.Period, when: int64(start + 2), heard: make([]float64, len(sum))}
		tap := func(process api.Process) api.Process { p.Process = process; return p }
		if stopped := b.opened(tap, time.Duration(lead+len(sum))*period).run().Lanes[0].Stopped; stopped != "" {
			return nil, errors.New("the measurement " + stopped)
		}
		floats.AddScaled(sum, 1/float64(starts), p.heard)
	}
	return analysis.NewResponse(period.Seconds(), sum[:head], sum[head:], poles)
}

// tailLength returns how many samples show the slowest mode, and end before an
// unstable one has drowned the rest.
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

// beat returns after how many samples of the slower two periods line up again.
// Till then a sample's age differs from pass to pass, so a pulse is tried at each.
func beat(a, b time.Duration) int {
	const most = 24
	slow, fast := max(a, b), min(a, b)
	for n := 1; n < most; n++ {
		if fast == 0 || time.Duration(n)*slow%fast == 0 {
			return n
		}
	}
	return most
}
