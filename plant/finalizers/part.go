package finalizers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is present if a controller puts a finalizer on the cluster.
var Part = &plant.Part{
	Name: api.FinalizersPart, Hint: "add a controller that uses a finalizer, such as protector", Duty: "holds a finalizer",
	Script: &api.Binding{InNeeds: true},
	Invariants: []decl.Invariant{
		{Name: NoLostFinalizer, Doc: "No controller's write removes a finalizer that another controller put on a cluster."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
}

const finalizers plant.Signal = 0

var signals = []decl.Signal{
	finalizers: {Name: countSignal, Heading: "finalizers", Summed: true, Unit: decl.Keys, Doc: "The finalizers on the cluster."},
}

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "lostFinalizers", Summed: true, Whole: true, Headline: true, Doc: "The finalizers that one controller put on a cluster, and another's write removed."},
		func(f *finalizerObserver, _ *manager.Group) float64 { return float64(f.lost) }),
}

// finalizerObserver watches the clusters' finalizers.
type finalizerObserver struct {
	lane        *plant.Observer
	fleet       bool
	count, lost int
	last        kube.Event
	// owners maps each finalizer to the controller that first added it.
	owners map[string]*plant.Team
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	f := &finalizerObserver{lane: o, fleet: p.Config.Several(), owners: map[string]*plant.Team{}}
	for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		if o.Census.Observes(cluster.Key) {
			f.count += len(cluster.Finalizers)
		}
	}
	o.Plot(finalizers, float64(f.count), 0)
	server.Watch(api.Clusters.Kind, f.changed)
	o.Committed, o.Finish = f.checkWrite, f.finish
	return f
}

// lists returns a cluster's finalizers before and after an event.
func lists(e kube.Event) (before, after []string) {
	if e.Old != nil {
		before = e.Old.Finalizers
	}
	if e.Type != kube.Deleted {
		after = e.Object.Finalizers
	}
	return before, after
}

func (f *finalizerObserver) changed(e kube.Event) {
	before, after := lists(e)
	f.last = e
	if slices.Equal(before, after) || !f.lane.Census.Observes(e.Object.Key) {
		return
	}
	f.count += len(after) - len(before)
	f.lane.Set(finalizers, f.count)
	if !f.fleet {
		f.lane.Recorder.SetStatus("held by", cmp.Or(strings.Join(after, ", "), "none"), false)
	}
}

// checkWrite checks whether a controller's write to a cluster removed another controller's finalizer. That write must
// be the API server's latest.
func (f *finalizerObserver) checkWrite(author *plant.Controller, call client.Call, written *kube.Object) {
	if call.Kind != api.Clusters.Kind || written == nil || !f.lane.Census.Observes(f.last.Object.Key) {
		return
	}
	before, after := lists(f.last)
	for _, name := range after {
		if f.owners[name] == nil && !slices.Contains(before, name) {
			f.owners[name] = author.Team
		}
	}
	for _, name := range before {
		if owner := f.owners[name]; owner != nil && owner != author.Team && !slices.Contains(after, name) {
			f.lost++
			detail := fmt.Sprintf("%s removed the finalizer %q, which %s had put on %s", author.Name, name, owner.Members[0].Name, f.last.Object.Name)
			f.lane.Violate(NoLostFinalizer, detail, f.last.Cause)
			f.lane.Report(f.last.Object.Key, record.Finding{
				Code: "lost-finalizer", Name: "lost finalizer", Harm: record.Hazard, Signal: countSignal, Breaks: []string{NoLostFinalizer}, Unit: "finalizers", Size: 1,
				Metrics: []string{"lostFinalizers"},
			}, f.last.Cause, func(lost *record.Finding) {
				lost.Detail = fmt.Sprintf("lost the finalizer %q at %s", name, f.lane.When(lost.From))
			})
		}
	}
}

func (f *finalizerObserver) finish(*record.Lane) (string, sim.Cause) {
	if f.lane.IsManaged(api.FinalizersPart) {
		f.lane.DefaultOutcome = "ended with " + record.Plural(f.count, "finalizer")
	}
	return "", 0
}
