package lab

import (
	"slices"

	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
)

// driveLoad walks the later samples with one timer. It comes before the
// timeline's entries, so that a changeLoad of the same instant has the last word.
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
		w.kernel.SetCause(0) // a sample follows from nothing in the run
		timer.First(next, 0)
	}
	timer = w.kernel.NewTimer(func() {
		w.applyLoad(left)
		advance()
	})
	advance()
}

// applyLoad applies each load whose next sample is due. The writes change as one.
func (w *world) applyLoad(loads []spec.Load) {
	var writes []spec.Load
	for _, l := range loads {
		switch {
		case len(l.Samples) == 0 || sim.Time(l.Samples[0].At) != w.kernel.Now():
		case l.Set == nil:
			for _, key := range w.plant.Clusters {
				w.plant.Traffic[key].Change(l.Samples[0].Value, 0)
			}
		default:
			writes = append(writes, l)
		}
	}
	if writes == nil {
		return
	}
	for _, c := range w.plant.Postgres.Clusters {
		c.ChangeLoad(func(load *postgres.Load) {
			for _, l := range writes {
				l.Set(load, l.Samples[0].Value)
			}
		}, sim.Never)
	}
}
