package observe

import (
	"fmt"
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

// Observer watches one lane.
type Observer struct {
	kernel   *sim.Kernel
	recorder *record.Recorder
	census   *plant.Census
	server   *kube.Server
	plant    *plant.Plant
	// ledger and pods are nil in a lane that keeps no findings.
	ledger *record.Ledger
	pods   *podFindings
	duties map[Duty][]*manager.Group
	tuning []record.Option
	// several means that more than one cluster is observed, so that each must be named.
	several bool

	*roster
	// signals are parallel to the roster's.
	signals      []course
	measuredFrom sim.Time

	creates, deletes, doubleCreates int
	invariants
	// Each of these is nil in a plant that lacks it.
	database    *database
	load        *load
	analog      *analog
	convergence *convergence
	settings    *settings
	watchers    []watcher
	// watched are the duties that go with them.
	watched []Duty
	shards  int
}

type course struct {
	analysis.Tracker
	// steps means that it has a setpoint, and so is tracked level by level.
	steps    bool
	tracking analysis.Tracking
	last     record.Point
	// follow, unless nil, hears of each point.
	follow func(record.Point)
	guards []*guard
}

func (c *course) reach(p record.Point) {
	if c.last = p; c.follow != nil {
		c.follow(p)
	}
	for _, g := range c.guards {
		g.hear(p)
	}
}

// Follow tells of a signal's point in force, and then of each new one. A signal has one follower.
func (o *Observer) Follow(name string, follow func(record.Point)) {
	c := &o.signals[slices.IndexFunc(o.declared, func(s decl.Signal) bool { return s.Name == name })]
	c.follow = follow
	follow(c.last)
}

// Brief is what an observer is told beforehand.
type Brief struct {
	plant.Shape
	// Aim says how many Pods are needed, and Steers that the lane has an autoscaler.
	Aim    api.Aim
	Steers bool
	// Shards is how many processes of the controller should be acting.
	Shards int
	// FinalTarget is the one that a linear plant's run ends with.
	FinalTarget float64
	// Charted names the scenario's own choice of signal.
	Charted string
}

func (o *Observer) course(s signal) *course { return &o.signals[o.places[s]] }

// New starts watching a plant.
func New(server *kube.Server, p *plant.Plant, brief Brief) *Observer {
	o := &Observer{kernel: server.Kernel, recorder: server.Recorder, server: server, plant: p, ledger: server.Ledger, census: p.Census, several: p.Config().Several(), roster: rosterOf(brief.Shape), shards: brief.Shards}
	o.signals = make([]course, len(o.declared))
	for i, s := range o.declared {
		o.signals[i].steps = s.Setpoint != "" && !brief.Analog
	}
	if brief.Analog {
		o.watchLinear(p.Linear, brief.FinalTarget)
		o.MeasureFromNow()
		return o
	}
	total := p.Census.Total
	for s, value := range [primaries]int{desired: total.Desired, replicas: total.Replicas, ready: total.Ready, serving: total.Serving, seen: total.Replicas} {
		o.plot(signal(s), float64(value), 0)
	}
	if p.Postgres != nil {
		o.watchDatabase(server, p)
	}
	if brief.Loaded {
		o.watchLoad(p, brief)
	}
	for _, w := range watchers {
		if brief.Parts.Has(w.part) {
			o.watchers, o.watched = append(o.watchers, w.watch(o, server, p)), append(o.watched, w.duty)
		}
	}
	o.settings = watchSettings(o)
	if o.ledger != nil {
		o.pods = watchPods(o, brief.Charted)
	}
	o.MeasureFromNow()
	p.Census.Follow(func(t *plant.Tally) {
		total := &p.Census.Total
		o.set(desired, total.Desired)
		o.set(replicas, total.Replicas)
		o.set(ready, total.Ready)
		if o.set(serving, total.Serving); o.load != nil {
			o.load.update(t.Cluster)
		}
		if o.convergence != nil {
			o.convergence.update(t.Cluster)
		}
		if o.pods != nil {
			o.pods.update(t)
		}
	})
	server.WatchAll(o.objectChanged)
	return o
}

// MeasureFromNow makes the signals' metrics forget all that came before.
func (o *Observer) MeasureFromNow() {
	if o.measuredFrom = o.kernel.Now(); o.analog != nil {
		o.analog.restart()
	}
	if e := watcherOf[*effort](o); e != nil {
		e.waits = analysis.Quantiles{}
	}
	if o.convergence != nil {
		o.convergence.restart()
	}
	for i := range o.signals {
		o.signals[i].Restart(o.measuredFrom)
		o.signals[i].tracking.Restart(o.measuredFrom)
	}
}

func (o *Observer) set(s signal, value int) { o.hold(s, float64(value)) }

// hold steps a signal to a value, if the plant has that signal and it is not there already.
func (o *Observer) hold(s signal, value float64) {
	if o.places[s] >= 0 && o.course(s).last.Value != value {
		o.plot(s, value, 0)
	}
}

func (o *Observer) plot(s signal, value, slope float64) {
	c, now := o.course(s), o.kernel.Now()
	if c.steps {
		c.Set(now, value)
		c.tracking.Set(now, value)
	} else {
		c.Ramp(now, value, slope)
	}
	if s == o.setpoint {
		for i := range o.signals {
			if o.signals[i].steps {
				o.signals[i].tracking.SetSetpoint(now, value)
			}
		}
	}
	c.reach(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.recorder.Plot(o.places[s], value, slope)
}

// bend changes a signal's slope where it is, give or take rounding, which the
// tracker must not count as a reversal.
func (o *Observer) bend(s signal, value, slope float64) {
	c, now := o.course(s), o.kernel.Now()
	c.Bend(now, value, slope)
	c.reach(record.Point{At: record.Time(now), Value: value, Slope: slope})
	o.recorder.Plot(o.places[s], value, slope)
}

// Finish ends the run, and writes the results for a controller into its lane.
func (o *Observer) Finish(subject *manager.Group, lane *record.Lane) {
	o.Judge(lane)
	lane.Values = o.measure(subject)
	o.reportUnrest(lane, subject)
}

// Judge is Finish without the metrics. A lane that was stopped early is not judged
// on how it ended.
func (o *Observer) Judge(lane *record.Lane) {
	lane.MeasuredFrom, lane.End = record.Time(o.measuredFrom), record.Time(o.kernel.Now())
	o.stopped = lane.Stopped != ""
	switch {
	case o.analog != nil:
		lane.Motion = o.analog.finish()
	case o.load != nil:
		lane.Motion = o.load.finish()
	}
	if o.several {
		o.calm = fmt.Sprintf("all %d clusters stayed on their spec", o.plant.Config().Count)
	}
	if o.database != nil {
		o.calm = "had no downtime"
		o.database.finish()
	}
	for i, w := range o.watchers {
		unmet, cause := w.finish()
		if o.partUnmet == "" && o.attends(o.watched[i]) {
			o.partUnmet, o.partCause = unmet, cause
		}
	}
	if o.convergence != nil {
		lane.Fleet = &o.convergence.fleet
	}
	lane.Calm = o.calm
	lane.Violations = o.judge(lane.Stopped == "")
}
