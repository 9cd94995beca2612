package fleet

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var effortMetrics = []plant.Metric{
	queueWait("queueWait.p50", 0.5, "The median time that a key waited in the queue for a worker, from measureFrom on, to within 1%. A key that is still queued counts with its wait so far."),
	queueWait("queueWait.p90", 0.9, "The 90th percentile of the wait in the queue."),
	queueWait("queueWait.p99", 0.99, "The 99th percentile of the wait in the queue."),
	queueWait("queueWait.max", 1, "The longest wait in the queue."),
	plant.MetricOf(decl.Metric{Name: "cachedPerProcess", Heading: "objects cached per process", Whole: true, Headline: true, Doc: "The largest number of objects that any one of the controller's processes had in its caches."},
		func(e *effort, _ *manager.Group) float64 { return float64(e.mostCached) }),
}

func queueWait(name string, share float64, doc string) plant.Metric {
	return plant.MetricOf(decl.Metric{Name: name, Heading: quantileName(share) + " queue wait", Unit: decl.Seconds, Headline: share == 0.99, Doc: doc},
		func(e *effort, _ *manager.Group) float64 { return e.waits.At(share).Seconds() })
}

// effort measures the work that a fleet causes for the controller under test.
type effort struct {
	lane      *plant.Observer
	processes []*processEffort
	waits     analysis.Quantiles

	cached, mostCached int
	// requests counts the requests in the current second, which ends when the timer second fires. The timer is not set
	// while there are no requests.
	requests int
	second   *sim.Timer
}

func observeEffort(o *plant.Observer) any {
	o.Plot(apiRate, 0, 0)
	o.Plot(cachedObjects, 0, 0)
	e := &effort{lane: o}
	e.second = o.Kernel.NewTimer(e.endSecond)
	o.Meter, o.Finish = e.join, e.finish
	o.Restart = func() { e.waits = analysis.Quantiles{} }
	return e
}

func (e *effort) endSecond() {
	e.lane.Kernel.SetCause(0)
	e.lane.Set(apiRate, e.requests)
	if e.requests > 0 {
		e.second.First(e.lane.Kernel.Later(time.Second), plant.AfterTimeline)
	}
	e.requests = 0
}

func (e *effort) finish(*record.Lane) (string, sim.Cause) {
	for _, p := range e.processes {
		p.countQueuedKeys()
	}
	return "", 0
}

func (e *effort) join() manager.Meter {
	p := &processEffort{effort: e}
	e.processes = append(e.processes, p)
	return p
}

// processEffort is the meter of one process, and of each of its loops.
type processEffort struct {
	*effort
	loops []manager.Loop
	own   int // objects cached
}

func (p *processEffort) Requested(client.Call, error) {
	p.requests++
	if p.second.Due() == sim.Never {
		p.second.First(p.lane.Kernel.Now().Truncate(time.Second)+time.Second, plant.AfterTimeline)
	}
}

func (p *processEffort) Cached(objects int) {
	if objects == p.own {
		return
	}
	p.cached, p.own, p.mostCached = p.cached+objects-p.own, objects, max(p.mostCached, objects)
	p.lane.Set(cachedObjects, p.cached)
}

func (p *processEffort) Alive(alive bool) {
	if !alive {
		p.countQueuedKeys()
	}
}

// countQueuedKeys counts the wait of the keys that are still queued when a process or the run ends. Without them, a queue
// that is starved to the end would seem to have had no wait.
func (p *processEffort) countQueuedKeys() {
	for _, l := range p.loops {
		for since := range l.Waiting {
			p.Taken(p.lane.Kernel.Now() - since)
		}
	}
	p.loops = nil
}

func (p *processEffort) Loop(l manager.Loop) manager.LoopMeter {
	p.loops = append(p.loops, l)
	return p
}

func (p *processEffort) Taken(waited time.Duration) { p.waits.Add(waited) }

func (*processEffort) Added()                                    {}
func (*processEffort) Delayed()                                  {}
func (*processEffort) Reconciled(time.Duration, manager.Outcome) {}
