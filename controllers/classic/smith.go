package classic

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/statespace"
)

// smithPredictor adds to each measurement the effect that is still in flight:
//
//	y + G(s)·u − G(s)·e^(−delay·s)·u
//
// G is a model of the plant without its dead time. If the model is right, the last term cancels y, and the controller
// sees a plant with no dead time. What is left of y is the disturbance, and the model's error.
//
// On Pods, G is 1, and the sum is the Pods that serve plus those that were requested within the delay. A controller's
// expectations keep the same count.
type smithPredictor struct {
	api.Process
	model *statespace.Model
	// past reaches back as far as the model's dead time.
	past statespace.History
	// onPods means that only a rise is in flight, because a Pod stops at once.
	onPods bool
	// load returns the disturbance at the plant's input, as far as it is measured.
	load func() float64

	running bool
	now     statespace.Snapshot
	// baseline is the actuator's position at the start. The model sees only changes from it, since a new process does
	// not know what its predecessor left in flight.
	baseline float64
	lastLoad float64
	// inFlight is what was added to the latest measurement.
	inFlight float64
}

func (p *smithPredictor) Sense(ctx *client.Context) (api.Measurement, error) {
	m, err := p.Process.Sense(ctx)
	if err != nil {
		return m, err
	}
	if !p.running {
		p.running, p.now.At = true, ctx.Now()
		if m.Control != 0 {
			p.lastLoad = p.load()
			p.baseline = m.Control - p.lastLoad
		}
	}
	// The model gets the actuator's real position, so a limit or a failed write is not counted as in flight.
	*p.model.Input(&p.now.X) = m.Control - p.lastLoad - p.baseline
	p.lastLoad = p.load()
	p.past.Add(p.now)
	p.now = statespace.Snapshot{At: ctx.Now(), X: p.model.Advance(&p.now.X, ctx.Now()-p.now.At)}
	arrived := p.past.At(p.model, ctx.Now()-p.past.Length)
	p.inFlight = p.model.Output(&p.now.X) - p.model.Output(&arrived)
	if p.onPods {
		p.inFlight = max(p.inFlight, 0)
	}
	m.Value += p.inFlight
	return m, nil
}
