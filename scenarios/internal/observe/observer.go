package observe

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// signal is a place in Signals.
type signal int

const (
	desired signal = iota
	replicas
	ready
	serving
	seen
	queueDepth
	cacheLag
	signalCount
)

// Signals are the signals of every lane.
var Signals = [signalCount]decl.Signal{
	desired:    {Name: "desired", Unit: decl.Pods, Doc: "The replicas that the spec asks for: the setpoint."},
	replicas:   {Name: "replicas", Unit: decl.Pods, Setpoint: "desired", Doc: "The cluster's Pods in the store that are not terminating."},
	ready:      {Name: "ready", Unit: decl.Pods, Setpoint: "desired", Doc: "Those of them that the store says are ready, as kubectl would show."},
	serving:    {Name: "serving", Unit: decl.Pods, Setpoint: "desired", Doc: "The Pods in which Postgres is really up. A dead node shows here at once, and in ready only after its grace period."},
	seen:       {Name: "seen", Unit: decl.Pods, Setpoint: "desired", Doc: "The count that the controller last believed: what it last listed or sensed or, if it trusts events, the last spec that it acted on."},
	queueDepth: {Name: "queueDepth", Unit: decl.Keys, Doc: "The keys that are due and wait for a worker; for a controller that trusts events, the events."},
	cacheLag:   {Name: "cacheLag", Unit: decl.Seconds, Doc: "The age of the oldest change that the controller's caches lack; 0 when they lack none."},
}

// Observer watches one lane.
type Observer struct {
	kernel   *sim.Kernel
	recorder *record.Recorder
	census   *plant.Census

	signals      [signalCount]course
	measuredFrom sim.Time

	creates, deletes, doubleCreates int
	invariants
}

type course struct {
	analysis.Tracker
	last record.Point
}

// New starts watching a plant.
func New(server *kube.Server, p *plant.Plant) *Observer {
	o := &Observer{kernel: server.Kernel, recorder: server.Recorder, census: p.Census}
	total := p.Census.Total
	for s, value := range [signalCount]int{desired: total.Desired, replicas: total.Replicas, ready: total.Ready, serving: total.Serving, seen: total.Replicas} {
		o.plot(signal(s), float64(value), 0)
	}
	o.MeasureFromNow()
	p.Census.Follow(func(*plant.Tally) {
		total := &p.Census.Total
		o.set(desired, total.Desired)
		o.set(replicas, total.Replicas)
		o.set(ready, total.Ready)
		o.set(serving, total.Serving)
	})
	for _, kind := range []*kube.Kind{api.Clusters.Kind, api.Pods.Kind, api.Nodes.Kind} {
		server.Watch(kind, o.objectChanged)
	}
	return o
}

// MeasureFromNow makes the signals' metrics forget all that came before.
func (o *Observer) MeasureFromNow() {
	o.measuredFrom = o.kernel.Now()
	for i := range o.signals {
		o.signals[i].Restart(o.measuredFrom)
	}
}

func (o *Observer) set(s signal, value int) {
	if o.signals[s].last.Value != float64(value) {
		o.plot(s, float64(value), 0)
	}
}

func (o *Observer) plot(s signal, value, slope float64) {
	c, now := &o.signals[s], o.kernel.Now()
	if Signals[s].Setpoint != "" {
		c.Set(now, value)
	} else {
		c.Ramp(now, value, slope)
	}
	c.last = record.Point{Value: value, Slope: slope}
	o.recorder.Plot(int(s), value, slope)
}

// Finish ends the run, and writes the results for a controller into its lane.
// A lane that was stopped early is not judged on how it ended.
func (o *Observer) Finish(subject *manager.Host, lane *record.Lane) {
	lane.MeasuredFrom, lane.End = record.Time(o.measuredFrom), record.Time(o.kernel.Now())
	lane.Values = o.measure(subject)
	lane.Violations = o.judge(lane.Stopped == "")
}
