package maintenance

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// watcher observes a lane's drains.
type watcher struct {
	lane    *plant.Observer
	running []*observedDrain
	// These sum up the drains that have ended.
	longest time.Duration
	evicted int
	failed  bool
}

type observedDrain struct {
	*nodes.Drain
	// cause is the cordon that began the drain, and cordon is the resourceVersion of that write.
	cause  sim.Cause
	cordon int64
	// finding is nil in a lane that keeps no findings.
	finding *record.Episode
	span    record.SpanID
}

func observe(o *plant.Observer) any {
	w := &watcher{lane: o}
	of(o.Plant).drainChanged = w.changed
	// An uncordon, or the next node's drain, can come long after its entry fired. The controller needs time to settle then too.
	of(o.Plant).cordonChanged = func() { o.LastAction = o.Kernel.Now() }
	o.Plot(draining, 0, 0)
	o.Unmet = w.unmet
	o.Routine = func(e kube.Event) bool {
		return e.Object.Kind == api.Budgets.Kind && o.Server.Author() == api.DisruptionController
	}
	return w
}

func (w *watcher) changed(d *nodes.Drain) {
	i := slices.IndexFunc(w.running, func(other *observedDrain) bool { return other.Drain == d })
	switch {
	case i < 0:
		w.running = append(w.running, w.begin(d))
	case d.Ended:
		w.end(w.running[i])
		w.running = slices.Delete(w.running, i, i+1)
	}
	waiting := 0
	for _, other := range w.running {
		waiting += other.Waiting()
	}
	w.lane.Set(draining, waiting)
}

func (w *watcher) begin(drain *nodes.Drain) *observedDrain {
	o := w.lane
	d := &observedDrain{Drain: drain, cause: o.Kernel.Cause(), cordon: o.Server.Version()}
	if d.Waiting() == 0 {
		return d
	}
	d.span = o.Recorder.AddSpan(record.Span{
		Name: "drain", Topic: "drains", Health: record.Warning, Obstacle: true, Text: d.Node + " is being drained", Short: d.Node,
		From: record.Time(d.Since), To: record.Never, Began: d.cause,
	})
	d.finding = o.Ledger.Open(record.Finding{
		Code: "drain", Name: "drain", Harm: record.Drift, Signal: "draining", Breaks: []string{plant.Converges}, Metrics: []string{"drainTime", "evictions"},
	})
	if d.finding == nil {
		return d
	}
	d.finding.IfOpen = record.Failing
	if o.Ledger.Sampling() {
		d.finding.Holder = func() record.Hold { return w.hold(d) }
	}
	d.finding.Describe = func(f *record.Finding) {
		switch {
		case f.Open():
			f.Name, f.Harm, f.Detail = "unfinished drain", record.Hazard, "has been draining "+d.Node+" since "+o.When(f.From)
		case d.Failure != "":
			f.Detail, f.Because = "gave up the drain of "+d.Node+" after "+plant.Lasted(f).String(), d.Failure
			f.Name, f.Harm, f.Breaks = "failed drain", record.Hazard, []string{NoFailedDrain}
		default:
			f.Detail = "drained " + d.Node + " in " + plant.Lasted(f).String()
		}
	}
	return d
}

func (w *watcher) end(d *observedDrain) {
	o := w.lane
	w.longest, w.evicted = max(w.longest, o.Kernel.Now()-d.Since), w.evicted+d.Evictions
	if d.span != 0 {
		o.Recorder.EndSpan(d.span, o.Kernel.Cause(), nil)
	}
	if d.Failure == "" {
		d.finding.Close()
		return
	}
	w.failed = true
	o.Violate(NoFailedDrain, "the drain of "+d.Node+" failed: "+d.Failure, o.Kernel.Cause())
	if d.finding != nil {
		d.finding.Severity = record.Failing
		d.finding.CloseAt(record.Time(o.Kernel.Now()), o.Kernel.Cause())
	}
}

// hold returns what a drain waits for. If that is a budget, it adds what keeps the budget from allowing the eviction.
func (w *watcher) hold(d *observedDrain) record.Hold {
	hold, refusal := d.Hold()
	if refusal == nil {
		return hold
	}
	behind := w.behindBudget(d, refusal.Budget)
	if !behind.Known() {
		return hold
	}
	refused := hold.Text
	hold.Code += "/" + behind.Code
	hold.Trouble, hold.Option, hold.Cause = behind.Trouble || behind.Restraint, behind.Option, cmp.Or(behind.Cause, hold.Cause)
	hold.Text, hold.Words = "", func(c record.Clock) string { return refused + ", and " + behind.Say(c) }
	return hold
}

// behindBudget returns what must happen before a budget allows an eviction, or the zero value for routine work.
func (w *watcher) behindBudget(d *observedDrain, budget nodes.Budget) record.Hold {
	o, key := w.lane, api.ClusterOf(&budget.Pods[0].Meta)
	most := budget.Scale // the most Pods that the budget could select
	switch budget.Spec.Role {
	case api.PrimaryRole:
		most = 1
	case api.StandbyRole:
		most--
	case api.AnyRole:
	}
	status := budget.Status()
	switch {
	case budget.Spec.Role == api.PrimaryRole: // only a change of primary can help
	case status.CurrentHealthy >= most:
		return record.Hold{Code: "impossible", Trouble: true, Text: "that budget allows no eviction even when every Pod is healthy"}
	default:
		if hold := pods.Of(o.Plant).PodHold(key, ""); hold.Known() {
			return hold
		}
	}
	demand := manager.Demand{Since: d.Since, Kind: api.Nodes.Kind, Matters: func(version int64) bool { return version == d.cordon }}
	if hold := o.HoldOf(api.PodsPart, key, &demand); hold.Trouble || hold.Restraint || hold.Idle {
		return hold
	}
	return record.Hold{}
}

func (w *watcher) unmet() (string, sim.Cause) {
	if len(w.running) == 0 {
		return "", 0
	}
	d := w.running[0]
	hold, _ := d.Hold()
	return "the drain of " + d.Node + " has not finished: " + hold.Text, cmp.Or(hold.Cause, d.cause)
}

func (w *watcher) drainTime() float64 {
	if w.failed || len(w.running) > 0 {
		return math.Inf(1)
	}
	return w.longest.Seconds()
}

func (w *watcher) evictions() int {
	total := w.evicted
	for _, d := range w.running {
		total += d.Evictions
	}
	return total
}
