package observe

import (
	"slices"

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
	// These are a database's.
	primaries
	writable
	healthy
	drifted
	connections
	replicationLag
	diskUsage
	diskUsed
	diskSize
	reportedReady
	signalCount
)

// Signals are all that a lane can have.
var Signals = [signalCount]decl.Signal{
	desired:    {Name: "desired", Unit: decl.Pods, Doc: "The replicas that the spec asks for: the setpoint."},
	replicas:   {Name: "replicas", Unit: decl.Pods, Setpoint: "desired", Doc: "The cluster's Pods in the store that are not terminating."},
	ready:      {Name: "ready", Unit: decl.Pods, Setpoint: "desired", Doc: "Those of them that the store says are ready, as kubectl would show."},
	serving:    {Name: "serving", Unit: decl.Pods, Setpoint: "desired", Doc: "The Pods in which Postgres is really up. A dead node shows here at once, and in ready only after its grace period."},
	seen:       {Name: "seen", Unit: decl.Pods, Setpoint: "desired", Doc: "The count that the controller last believed: what it last listed or sensed or, if it trusts events, the last spec that it acted on."},
	queueDepth: {Name: "queueDepth", Unit: decl.Keys, Doc: "The keys that are due and wait for a worker; for a controller that trusts events, the events."},
	cacheLag:   {Name: "cacheLag", Unit: decl.Seconds, Doc: "The age of the oldest change that the controller's caches lack; 0 when they lack none."},

	primaries:      {Name: "primaries", Unit: decl.Pods, Doc: "The instances that run as a primary and are not fenced: each would take a write."},
	writable:       {Name: "writable", Unit: decl.Share, Doc: "The share of the clients that can commit: 1 is all of them, and 0 none."},
	healthy:        {Name: "healthy", Unit: decl.Pods, Setpoint: "desired", Doc: "The primary, if it takes writes, and the standbys that have caught up with it and replay its WAL."},
	drifted:        {Name: "drifted", Unit: decl.Pods, Doc: "The running instances whose parameters in effect are not the spec's."},
	connections:    {Name: "connections", Unit: decl.Connections, Doc: "The connections that clients, or their pooler, have to Postgres."},
	replicationLag: {Name: "replicationLag", Unit: decl.Seconds, Doc: "The age of the oldest write that some running standby has not replayed."},
	diskUsage:      {Name: "diskUsage", Unit: decl.Percent, Doc: "How full the fullest disk is."},
	diskUsed:       {Name: "diskUsed", Unit: decl.Bytes, Doc: "What that disk holds: tables and WAL."},
	diskSize:       {Name: "diskSize", Unit: decl.Bytes, Doc: "The size of its filesystem."},
	reportedReady:  {Name: "reportedReady", Unit: decl.Share, Doc: "1 while a careful reader would take the cluster for Ready: its status says so, and has no observedGeneration that is out of date."},
}

// SignalsOf returns the signals of a plant with a database, or without.
func SignalsOf(database bool) []decl.Signal {
	if database {
		return Signals[:]
	}
	return Signals[:primaries]
}

// Observer watches one lane.
type Observer struct {
	kernel   *sim.Kernel
	recorder *record.Recorder
	census   *plant.Census

	signals      []course
	measuredFrom sim.Time

	creates, deletes, doubleCreates int
	invariants
	// database is nil in a plant of Pods alone.
	database *database
}

type course struct {
	analysis.Tracker
	last record.Point
	// follow, unless nil, hears of each point.
	follow func(record.Point)
}

func (c *course) reach(p record.Point) {
	if c.last = p; c.follow != nil {
		c.follow(p)
	}
}

// Follow tells of a signal's point in force, and then of each new one. A signal has one follower.
func (o *Observer) Follow(name string, follow func(record.Point)) {
	c := &o.signals[slices.IndexFunc(Signals[:], func(s decl.Signal) bool { return s.Name == name })]
	c.follow = follow
	follow(c.last)
}

// New starts watching a plant.
func New(server *kube.Server, p *plant.Plant) *Observer {
	o := &Observer{kernel: server.Kernel, recorder: server.Recorder, census: p.Census, signals: make([]course, len(SignalsOf(p.Postgres != nil)))}
	total := p.Census.Total
	for s, value := range [primaries]int{desired: total.Desired, replicas: total.Replicas, ready: total.Ready, serving: total.Serving, seen: total.Replicas} {
		o.plot(signal(s), float64(value), 0)
	}
	if p.Postgres != nil {
		o.watchDatabase(server, p)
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
	c.reach(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.recorder.Plot(int(s), value, slope)
}

// bend changes a signal's slope where it is, give or take rounding, which the
// tracker must not count as a reversal.
func (o *Observer) bend(s signal, value, slope float64) {
	c, now := &o.signals[s], o.kernel.Now()
	c.Bend(now, value, slope)
	c.reach(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.recorder.Plot(int(s), value, slope)
}

// Finish ends the run, and writes the results for a controller into its lane.
// A lane that was stopped early is not judged on how it ended.
func (o *Observer) Finish(subject *manager.Host, lane *record.Lane) {
	lane.MeasuredFrom, lane.End = record.Time(o.measuredFrom), record.Time(o.kernel.Now())
	lane.Values = o.measure(subject)
	lane.Violations = o.judge(lane.Stopped == "")
}
