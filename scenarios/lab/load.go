package lab

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
)

// driveLoad applies the load's samples after time zero, with one timer. The timer fires before the timeline's
// entries, so a changeLoad at the same instant overrides the sample.
func (w *world) driveLoad() {
	if len(w.scenario.Load) == 0 {
		return
	}
	left := slices.Clone(w.scenario.Load)
	var timer *sim.Timer
	advance := func() {
		next := sim.Never
		for i := range left {
			l := &left[i]
			if len(l.Samples) > 0 && sim.Time(l.Samples[0].At) <= w.kernel.Now() {
				l.Samples = l.Samples[1:]
			}
			if len(l.Samples) > 0 {
				next = min(next, sim.Time(l.Samples[0].At))
			}
		}
		w.kernel.SetCause(0) // a sample has no cause within the run
		timer.First(next, 0)
	}
	timer = w.kernel.NewTimer(func() {
		w.applyLoad(left)
		advance()
	})
	advance()
}

// applyLoad applies each load whose next sample is due. The loads of one part change together.
func (w *world) applyLoad(loads []spec.Load) {
	for _, p := range w.scenario.Parts {
		var due []plant.LoadSample
		for i := range loads {
			l := &loads[i]
			if len(l.Samples) > 0 && sim.Time(l.Samples[0].At) == w.kernel.Now() && slices.ContainsFunc(p.Loads, func(own plant.Load) bool { return own.Name == l.Name }) {
				due = append(due, plant.LoadSample{Name: l.Name, Value: l.Samples[0].Value})
			}
		}
		if due != nil {
			p.SetLoads(w.plant, due)
		}
	}
}
