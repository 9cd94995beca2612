package sensor

import (
	"time"

	"github.com/loopsim/loopsim/sim"
)

// window is the recent past of a value that moves in steps.
type window struct {
	width time.Duration
	// before is the value up to the first step.
	before float64
	steps  sim.FIFO[step]
}

type step struct {
	at    sim.Time
	value float64
}

func (w *window) set(now sim.Time, value float64) {
	w.steps.Push(step{now, value})
	w.forget(now)
}

func (w *window) forget(now sim.Time) {
	for w.steps.Len() > 0 && w.steps.All()[0].at <= now-w.width {
		w.before = w.steps.Pop().value
	}
}

// mean returns the mean over the window that ends now, weighted by time.
func (w *window) mean(now sim.Time) float64 {
	w.forget(now)
	mean, last := w.before, w.before
	for _, s := range w.steps.All() {
		mean += (s.value - last) * float64(now-s.at) / float64(w.width)
		last = s.value
	}
	return mean
}
