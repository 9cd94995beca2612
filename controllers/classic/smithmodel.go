package classic

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/statespace"
)

// SmithModel is what a Smith predictor believes about its plant. With no Delay, there is no predictor.
type SmithModel struct {
	statespace.Transfer
	Delay time.Duration
}

func (m *SmithModel) declare() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("num", statespace.Numbers(&m.Num), "", "The numerator of the model, as in plant.linear. By default it is [1], which is right for Pods."),
			decl.Option("den", statespace.Numbers(&m.Den), "", "The denominator of the model. By default it is [1]."),
			decl.Required("delay", decl.Duration(&m.Delay), "The model's dead time: the plant's and the sensor's together. With 0s there is no predictor."),
		}
	}).Checked(m.check)
}

func (m *SmithModel) check() *decl.Problem {
	for _, polynomial := range []*[]float64{&m.Num, &m.Den} {
		if *polynomial == nil {
			*polynomial = []float64{1}
		}
	}
	if problem := m.Check(); problem != nil {
		return problem
	}
	if slices.ContainsFunc(m.Poles(), func(pole complex128) bool { return !statespace.Decays(pole) }) {
		return &decl.Problem{Key: "den", What: "the model is not stable, and a Smith predictor runs it with no feedback, so its errors would never die away", Hint: "use a stable model; for an integrator, use a slow lag such as num: [100], den: [100, 1]"}
	}
	return nil
}

// around returns a process whose measurements are predicted.
func (m *SmithModel) around(p api.Process, f *FeedForward) api.Process {
	if m.Delay == 0 {
		return p
	}
	predictor := &smithPredictor{Process: p, model: m.System().Model(), past: statespace.History{Length: m.Delay}, load: func() float64 { return f.load(p) }}
	if _, onPods := p.(*replicas); onPods { // traffic does not wait for a Pod's start, so it is no input of the model
		predictor.onPods, predictor.load = true, func() float64 { return 0 }
	}
	return predictor
}
