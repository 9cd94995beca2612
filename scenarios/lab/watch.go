package lab

import (
	"sync/atomic"

	"github.com/loopsim/loopsim/scenarios/internal/monitor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Watch holds the options for monitoring a run from outside. None of them changes the result of a run that
// finishes.
type Watch struct {
	// Export keeps the samples of each scrape, in the lanes' Exported.
	Export bool
	// Progress, unless nil, grows by a hundred for each lane, as its time passes.
	Progress *atomic.Int64
	// Interrupted, unless nil, is called as the lanes run. Once it returns true they are stopped, and get no summary.
	Interrupted func() bool
	// Earlier are the runs that the caller keeps beside this one. They share [record.Budget] with it.
	Earlier []*record.Recording

	// metricsOnly keeps no findings, and mostEvents, unless zero, lowers the limit on kernel events.
	metricsOnly bool
	maxEvents   int64
}

// budget returns the bytes that the run may record. It leaves enough for a chart in any case.
func (w Watch) budget() int {
	left := record.Budget
	for _, r := range w.Earlier {
		for i := range r.Lanes {
			left -= r.Lanes[i].Bytes
		}
	}
	return max(left, record.Budget/64)
}

// startMonitor must be called before the controllers are started.
func (w *world) startMonitor() {
	if s := w.scenario; w.watch.Export || s.Alerts != nil {
		w.monitor = monitor.New(w.server, w.lane.Name, s.ScrapeInterval, s.Alerts, w.watch.Export)
	}
}

// advance runs the kernel to the end. It stops for each scrape and each hundredth of the way.
func (w *world) advance() error {
	end, percent := w.scenario.Duration, int64(0)
	if w.watch.Progress != nil {
		defer func() { w.watch.Progress.Add(100 - percent) }()
	}
	for {
		scrape, mark := sim.Never, sim.Never
		if w.monitor != nil {
			scrape = w.monitor.Next()
		}
		if w.watch.Progress != nil && percent < 99 {
			mark = end / 100 * sim.Time(percent+1)
		}
		until := min(end, scrape, mark)
		if err := w.kernel.Run(until); err != nil {
			return err
		}
		if until == scrape {
			w.monitor.Scrape()
		}
		if until == mark {
			percent++
			w.watch.Progress.Add(1)
		}
		if until == end {
			return nil
		}
	}
}
