package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// LaneObserver computes a lane's signals, metrics, invariants and findings, as things happen.
type LaneObserver struct {
	ObserverConfig
	Kernel   *sim.Kernel
	Recorder *record.Recorder
	Server   *kube.Server
	Plant    *Plant
	Census   *Census
	// Ledger is nil in a lane that keeps no findings.
	Ledger *record.Ledger
	// Subject is the controller under test. It is nil until that has started.
	Subject *manager.Group
	// Several means that more than one cluster is observed, so that each must be named.
	Several bool
	// Tuning are the controllers' options that are worth trying if a loop does not settle.
	Tuning []record.Option
	// DefaultOutcome is the outcome of a lane that has no findings.
	DefaultOutcome string

	parts        []Observer
	signals      []signalState
	measuredFrom sim.Time
	managers     map[api.Part][]*manager.Group
	processes    int
	checks       checks
	invariants
}

// ObserverConfig is what an observer must know before the run starts.
type ObserverConfig struct {
	// Shards is how many processes of the controller should be acting.
	Shards int
	// FinalTarget is the target of a standalone part at the end of the run.
	FinalTarget float64
	// Charted names the signal that the scenario's charts follow.
	Charted string
}

// Observer is one part's view of a lane. It plots only that part's signals.
type Observer struct {
	*LaneObserver
	Hooks
	part    *Part
	watcher any
	// first is the index of the part's first signal among the lane's signals.
	first int
}

// Hooks are the callbacks through which a part observes a run. Any of them may be nil.
type Hooks struct {
	// Started is called when every part has begun to observe.
	Started func()
	// Restart is called when the metrics begin to count. Acted is called just before each action of the timeline.
	Restart, Acted func()
	// Counted is given each cluster's tally at the start, and whenever it changes.
	Counted func(*Tally)
	// Behind reports whether the part does not meet a cluster's spec yet. A part that sets Behind calls
	// [LaneObserver.ClusterChanged] when the answer may have changed, and that calls every part's Changed.
	Behind  func(kube.Key) bool
	Changed func(kube.Key)

	// Committed is called for each call of any controller. written is the object that the call wrote, or nil.
	Committed func(by *Controller, call client.Call, written *kube.Object)
	// Acting is called when a process of the controller under test starts, pauses or stops.
	Acting func(*Team)
	// Listen returns a listener for a process of any controller. Meter returns a meter for a process of the controller
	// under test. Only one part may set each of them.
	Listen func(*Controller) Listener
	Meter  func() manager.Meter

	// Routine reports whether a change to an object is normal work, which does not break goes-quiet.
	Routine func(kube.Event) bool
	// Moving reports whether the part is still changing by itself, which excuses the controllers from goes-quiet.
	Moving func() bool
	// Unmet describes how the clusters differ from their spec at this moment, or returns "".
	Unmet func() (string, sim.Cause)
	// Finish is called at the end of the run, before any metric is computed. It describes how the part violates
	// converges, with the event that caused that, or returns "".
	Finish func(*record.Lane) (unmet string, cause sim.Cause)
	// Judged is called when the lane's violations and metrics are known.
	Judged func(*record.Lane, *manager.Group)
}

// Observe starts watching a plant.
func Observe(p *Plant, config ObserverConfig) *LaneObserver {
	server, shape := p.Server, p.Config.Shape
	l := &LaneObserver{
		ObserverConfig: config, Kernel: server.Kernel, Recorder: server.Recorder, Server: server, Plant: p, Census: p.Census, Ledger: server.Ledger, Several: p.Config.Several(),
		parts: make([]Observer, 0, len(shape.Parts)), signals: make([]signalState, len(shape.Signals)),
	}
	for i, setpoint := range shape.setpoints {
		if setpoint >= 0 {
			l.signals[i].hasSetpoint, l.signals[setpoint].isSetpoint = true, true
		}
	}
	first := 0
	for _, part := range shape.Parts {
		if part.Observe != nil {
			l.parts = append(l.parts, Observer{LaneObserver: l, part: part, first: first})
			o := &l.parts[len(l.parts)-1]
			o.watcher = part.Observe(o)
		}
		first += len(part.Signals)
	}
	l.MeasureFromNow()
	p.Census.Follow(l.counted)
	for i := range l.parts {
		if started := l.parts[i].Started; started != nil {
			started()
		}
	}
	server.WatchAll(l.objectChanged)
	return l
}

// Watcher returns the watcher of some type that an earlier part's Observe returned, or the zero value.
func Watcher[W any](o *Observer) (watcher W) {
	for i := range o.parts {
		if found, ok := o.parts[i].watcher.(W); ok {
			return found
		}
	}
	return watcher
}

func (l *LaneObserver) counted(t *Tally) {
	for i := range l.parts {
		if counted := l.parts[i].Counted; counted != nil {
			counted(t)
		}
	}
}

// ClusterChanged tells the parts that a cluster may have fallen behind its spec, or caught up.
func (l *LaneObserver) ClusterChanged(cluster kube.Key) {
	for i := range l.parts {
		if changed := l.parts[i].Changed; changed != nil {
			changed(cluster)
		}
	}
}

// IsBehind reports whether some part has yet to meet a cluster's spec.
func (l *LaneObserver) IsBehind(cluster kube.Key) bool {
	for i := range l.parts {
		if behind := l.parts[i].Behind; behind != nil && behind(cluster) {
			return true
		}
	}
	return false
}

// BeforeTime is the time of the initial events that FollowKind sends for existing objects.
const BeforeTime sim.Time = -1

// AfterTimeline is the rank of a timer that fires after the timeline's entries, and before everything else at the
// same instant.
const AfterTimeline = 1 << 30

// FollowKind calls watcher for each existing object of a kind that belongs to an observed cluster, and then for
// each change to such an object.
func (l *LaneObserver) FollowKind(kind *kube.Kind, watcher func(kube.Event)) {
	observed := func(e kube.Event) {
		if l.Census.Observes(api.ClusterOf(&e.Object.Meta)) {
			watcher(e)
		}
	}
	for _, object := range l.Server.Append(nil, kind, kube.Selector{}) {
		observed(kube.Event{Type: kube.Added, Object: object, At: BeforeTime})
	}
	l.Server.Watch(kind, observed)
}

// MeasureFromNow restarts the statistics of all signals.
func (l *LaneObserver) MeasureFromNow() {
	l.measuredFrom = l.Kernel.Now()
	for i := range l.parts {
		if restart := l.parts[i].Restart; restart != nil {
			restart()
		}
	}
	for i := range l.signals {
		l.signals[i].Restart(l.measuredFrom)
		l.signals[i].tracking.Restart(l.measuredFrom)
	}
}

// NoteAction notes that a timeline action is firing.
func (l *LaneObserver) NoteAction() {
	l.LastAction = l.Kernel.Now()
	for i := range l.parts {
		if acted := l.parts[i].Acted; acted != nil {
			acted()
		}
	}
}

// Conclude ends the run, and writes the results for a controller into its lane.
func (l *LaneObserver) Conclude(subject *manager.Group, lane *record.Lane) {
	l.Judge(lane)
	lane.Values = l.measure(subject)
	for i := range l.parts {
		if judged := l.parts[i].Judged; judged != nil {
			judged(lane, subject)
		}
	}
}

// Judge is like Conclude, but computes no metrics. The final state of a lane that stopped early is not checked.
func (l *LaneObserver) Judge(lane *record.Lane) {
	lane.MeasuredFrom, lane.End = record.Time(l.measuredFrom), record.Time(l.Kernel.Now())
	l.finishChecks(lane)
	l.Stopped = lane.Stopped != ""
	for i := range l.parts {
		o := &l.parts[i]
		if o.Finish == nil {
			continue
		}
		unmet, cause := o.Finish(lane)
		if l.partUnmet == "" && (o.part.Duty == "" || l.IsManaged(o.part.Name)) {
			l.partUnmet, l.partCause = unmet, cause
		}
	}
	lane.DefaultOutcome = l.DefaultOutcome
	lane.Violations = l.finalViolations()
}
