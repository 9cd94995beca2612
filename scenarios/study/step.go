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
// count itself, and records what the controller measures.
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
	// moves is the measurement at each tick from the step on.
	moves []float64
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

func (n *stepTap) Drive(ctx *client.Context, _ float64) error {
	count := n.from
	if n.tick >= 0 {
		count = n.to
	}
	for len(n.moves) <= n.tick {
		n.moves = append(n.moves, n.moved)
	}
	return n.Process.Drive(ctx, count)
}

var errNoResponse = errors.New("a change of the count never appeared fully in its metric, so there is no loop to measure")

// podResponse is how the measurement answers a step in the count of Pods. It does not depend on the gains.
type podResponse struct {
	// moves is the mean measurement at each tick after a step down, scaled to a step of 1. It ends with stepTail ticks at rest.
	moves []float64
	// rise and fall are the mean lags of a step up and a step down, in seconds.
	rise, fall float64
}

const stepTail = 100

// measurePods steps the count at the load of time zero. A Pod takes longer to
// start than to stop, so the count is stepped both ways. Start-up times may be random, so each
// step is tried with several seeds, and at several offsets between two samples.
func measurePods(x experiment) (*podResponse, error) {
	const tries = 4
	d, config := x.pid(), plant.OptionsOf[traffic.Options](&x.lane.Plant)
	low := min(max(x.lane.Plant.Spec.Replicas, config.Needs(config.Rate, min(d.Target, 0.9*config.Limit)), 1), api.MaxReplicas*9/10)
	high := low + max(low/10, 1)
	var steps []*stepTap
	head := 0
	for length := max(15*time.Minute, 4*stepTail*d.Period); len(steps) < 2*tries; {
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
		switch done := math.Abs(n.moved/(n.to-n.from)-1) < 0.1 && 2*n.lastChange < len(n.moves); {
		case done:
			steps, head = append(steps, n), max(head, n.lastChange+analysis.FastModeSamples)
		case length > 24*time.Hour || 4*length/d.Period > maxTicks/10:
			return nil, errNoResponse
		default:
			length, steps = 4*length, nil
		}
	}
	r := &podResponse{moves: make([]float64, head+stepTail)}
	for pair := range slices.Chunk(steps, 2) {
		up, down := pair[0], pair[1]
		r.rise, r.fall = r.rise+up.lag()/tries, r.fall+down.lag()/tries
		floats.AddScaled(r.moves, 1/(down.to-down.from)/tries, down.moves[:len(r.moves)])
	}
	return r, nil
}

// replayTap shows a controller recorded measurements after one of zero, and records its outputs. It leaves the plant alone.
type replayTap struct {
	api.Process
	moves, outputs []float64
}

func (p *replayTap) Sense(*client.Context) (api.Measurement, error) {
	if len(p.outputs) == 0 {
		return api.Measurement{}, nil
	}
	return api.Measurement{Value: p.moves[min(len(p.outputs), len(p.moves))-1]}, nil
}

func (*replayTap) Reach() api.Limits { return api.Unlimited }

func (p *replayTap) Drive(_ *client.Context, control float64) error {
	p.outputs = append(p.outputs, -control)
	return nil
}

// measureByStep measures the loop around Pods, as the controller's answer to their response.
func measureByStep(x experiment) (*analysis.Response, error) {
	d, pods := x.pid(), x.pods
	if pods == nil {
		var err error
		pods, err = measurePods(x)
		if err != nil {
			return nil, err
		}
	}
	n, tap := len(pods.moves), &replayTap{moves: pods.moves}
	x.withOpenLoop(func(p api.Process) api.Process { tap.Process = p; return tap }, time.Duration(n+3)*d.Period).run()
	if len(tap.outputs) <= n {
		return nil, errNoResponse
	}
	pulse := floats.SubTo(make([]float64, n), tap.outputs[1:n+1], tap.outputs[:n]) // a pulse is a step minus the same step one tick later
	response, err := analysis.NewResponse(d.Period.Seconds(), pulse[:n-stepTail], pulse[n-stepTail:], d.Poles())
	if err == nil {
		late := pods.rise - pods.fall
		response.RiseLag, response.Rough = max(late, 0), late > max(0.6*pods.fall, d.Period.Seconds())
	}
	return response, err
}
