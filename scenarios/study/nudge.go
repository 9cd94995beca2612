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

// nudger cuts a loop at the actuator, since Pods come only whole. The count is
// stepped by hand; the controller sees what that does, and its answers are kept.
type nudger struct {
	api.Process
	period   time.Duration
	from, to float64
	when     int

	pass int
	// rest is the first measurement, and moved how far the last was from it.
	rest, moved float64
	rested      bool
	// still is the pass since which the measurement has not changed.
	still int
	// moves and answers are the measurement and the control at each pass from the step on.
	moves, answers []float64
}

// lag returns how many seconds the step took to show, on average.
func (n *nudger) lag() float64 {
	return (float64(len(n.moves)) - floats.Sum(n.moves)/n.moved) * n.period.Seconds()
}

func (n *nudger) Sense(ctx *client.Context) (api.Measurement, error) {
	n.pass = int(ctx.Now()/n.period) - n.when
	m, err := n.Process.Sense(ctx)
	if err != nil {
		return m, err
	}
	if !n.rested {
		n.rested, n.rest = true, m.Value
	}
	if moved := m.Value - n.rest; math.Abs(moved-n.moved) > 1e-9 {
		n.moved, n.still = moved, n.pass
	}
	return api.Measurement{Value: n.moved}, nil
}

func (*nudger) Reach() api.Limits { return api.Unlimited }

func (n *nudger) Drive(ctx *client.Context, control float64) error {
	count := n.from
	if n.pass >= 0 {
		count = n.to
	}
	for len(n.answers) <= n.pass {
		n.moves, n.answers = append(n.moves, n.moved), append(n.answers, -control/(n.to-n.from))
	}
	return n.Process.Drive(ctx, count)
}

var errUnanswered = errors.New("a change of the count never showed in full in its metric, so there is no loop to measure")

// nudge measures the loop around Pods, at the load of time zero. A Pod is slower
// to come than to go, so the count is stepped both ways. Start-up times may be
// random, so each is tried at several seeds, and moments between two samples.
func nudge(b bench) (*analysis.Response, error) {
	const tries, tail = 4, 100
	d, config := b.pid(), plant.OptionsOf[traffic.Options](&b.lane.Plant)
	low := min(max(b.lane.Plant.Spec.Replicas, config.Needs(config.Rate, min(d.Target, 0.9*config.Limit)), 1), api.MaxReplicas*9/10)
	high := low + max(low/10, 1)
	var steps []*nudger
	head := 0
	for length := max(15*time.Minute, 4*tail*d.Period); len(steps) < 2*tries; {
		if length/d.Period > maxPasses/10 {
			return nil, errTooLong
		}
		try := len(steps) / 2
		n := &nudger{period: d.Period, from: float64(low), to: float64(high), when: 2 + int(config.CPU.Period/d.Period)*try/tries}
		if len(steps)%2 == 1 {
			n.from, n.to = n.to, n.from
		}
		trial := b.opened(func(p api.Process) api.Process { n.Process = p; return n }, length)
		trial.scenario.Seed += uint64(try)
		trial.lane.Plant.Spec.Replicas = int(n.from)
		if stopped := trial.run().Lanes[0].Stopped; stopped != "" {
			return nil, errors.New("the measurement " + stopped)
		}
		switch done := math.Abs(n.moved/(n.to-n.from)-1) < 0.1 && 2*n.still < len(n.answers); {
		case done:
			steps, head = append(steps, n), max(head, n.still+analysis.FastModeSamples)
		case length > 24*time.Hour || 4*length/d.Period > maxPasses/10:
			return nil, errUnanswered
		default:
			length, steps = 4*length, nil
		}
	}
	pulse := make([]float64, head+tail) // a pulse is a step, less the same step a pass later
	var rise, fall float64
	for pair := range slices.Chunk(steps, 2) {
		up, down := pair[0], pair[1]
		rise, fall = rise+up.lag()/tries, fall+down.lag()/tries
		floats.AddScaled(pulse, 1.0/tries, down.answers[:len(pulse)])
		floats.AddScaled(pulse[1:], -1.0/tries, down.answers[:len(pulse)-1])
	}
	response, err := analysis.NewResponse(d.Period.Seconds(), pulse[:head], pulse[head:], d.Poles())
	if err == nil {
		response.RiseLag, response.Rough = max(rise-fall, 0), rise-fall > max(0.6*fall, d.Period.Seconds())
	}
	return response, err
}
