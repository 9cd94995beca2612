package study

import (
	"errors"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// stepTap opens a loop at the actuator, because Pods come only in whole numbers. It steps the
// count itself, lets the controller see the effect, and records the controller's outputs.
type stepTap struct {
	api.Process
	period   time.Duration
	from, to float64
	when     int

	tick int
	// baseline is the first measurement, and moved is the latest measurement minus the baseline.
	baseline, moved float64
	hasBaseline     bool
	// lastChange is the tick at which the measurement last changed.
	lastChange int
	// moves and outputs are the measurement and the control at each tick from the step on.
	moves, outputs []float64
}

// lag returns the mean time, in seconds, that the step took to show in the measurement.
func (n *stepTap) lag() float64 {
	return (float64(len(n.moves)) - floats.Sum(n.moves)/n.moved) * n.period.Seconds()
}

func (n *stepTap) Sense(ctx *client.Context) (api.Measurement, error) {
	n.tick = int(ctx.Now()/n.period) - n.when
	m, err := n.Process.Sense(ctx)
	if err != nil {
		return m, err
	}
	if !n.hasBaseline {
		n.hasBaseline, n.baseline = true, m.Value
	}
	if moved := m.Value - n.baseline; math.Abs(moved-n.moved) > 1e-9 {
		n.moved, n.lastChange = moved, n.tick
	}
	return api.Measurement{Value: n.moved}, nil
}

func (*stepTap) Reach() api.Limits { return api.Unlimited }

func (n *stepTap) Drive(ctx *client.Context, control float64) error {
	count := n.from
	if n.tick >= 0 {
		count = n.to
	}
	for len(n.outputs) <= n.tick {
		n.moves, n.outputs = append(n.moves, n.moved), append(n.outputs, -control/(n.to-n.from))
	}
	return n.Process.Drive(ctx, count)
}

var errNoResponse = errors.New("a change of the count never appeared fully in its metric, so there is no loop to measure")

// measureByStep measures the loop around Pods, at the load of time zero. A Pod takes longer to
// start than to stop, so the count is stepped both ways. Start-up times may be random, so each
// step is tried with several seeds, and at several offsets between two samples.
func measureByStep(x experiment) (*analysis.Response, error) {
	const tries, tail = 4, 100
	d, config := x.pid(), plant.OptionsOf[traffic.Options](&x.lane.Plant)
	low := min(max(x.lane.Plant.Spec.Replicas, config.Needs(config.Rate, min(d.Target, 0.9*config.Limit)), 1), api.MaxReplicas*9/10)
	high := low + max(low/10, 1)
	var steps []*stepTap
	head := 0
	for length := max(15*time.Minute, 4*tail*d.Period); len(steps) < 2*tries; {
		if length/d.Period > maxTicks/10 {
			return nil, errTooLong
		}
		try := len(steps) / 2
		n := &stepTap{period: d.Period, from: float64(low), to: float64(high), when: 2 + int(config.CPU.Period/d.Period)*try/tries}
		if len(steps)%2 == 1 {
			n.from, n.to = n.to, n.from
		}
		trial := x.withOpenLoop(func(p api.Process) api.Process { n.Process = p; return n }, length)
		trial.scenario.Seed += uint64(try)
		trial.lane.Plant.Spec.Replicas = int(n.from)
		stopped := trial.run().Lanes[0].Stopped
		if stopped != "" {
			return nil, errors.New("the measurement " + stopped)
		}
		switch done := math.Abs(n.moved/(n.to-n.from)-1) < 0.1 && 2*n.lastChange < len(n.outputs); {
		case done:
			steps, head = append(steps, n), max(head, n.lastChange+analysis.FastModeSamples)
		case length > 24*time.Hour || 4*length/d.Period > maxTicks/10:
			return nil, errNoResponse
		default:
			length, steps = 4*length, nil
		}
	}
	pulse := make([]float64, head+tail) // a pulse is a step minus the same step one tick later
	var rise, fall float64
	for pair := range slices.Chunk(steps, 2) {
		up, down := pair[0], pair[1]
		rise, fall = rise+up.lag()/tries, fall+down.lag()/tries
		floats.AddScaled(pulse, 1.0/tries, down.outputs[:len(pulse)])
		floats.AddScaled(pulse[1:], -1.0/tries, down.outputs[:len(pulse)-1])
	}
	response, err := analysis.NewResponse(d.Period.Seconds(), pulse[:head], pulse[head:], d.Poles())
	if err == nil {
		response.RiseLag, response.Rough = max(rise-fall, 0), rise-fall > max(0.6*fall, d.Period.Seconds())
	}
	return response, err
}
