package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var finalizerOutcomes = []Outcome{
	ofPart(api.Finalizers, decl.Metric{Name: "lostFinalizers", Whole: true, Headline: true, Doc: "The finalizers that one controller put on a cluster, and another's write removed."},
		func(f *finalizerList, _ *manager.Group) float64 { return float64(f.lost) }),
}

// finalizerList watches those of the clusters.
type finalizerList struct {
	lane        *Observer
	fleet       bool
	count, lost int
	last        kube.Event
	// owners are the controllers that first added each.
	owners map[string]*Team
}

func watchFinalizers(o *Observer, server *kube.Server, p *plant.Plant) watcher {
	f := &finalizerList{lane: o, fleet: p.Config().Count > 1 && p.Config().Focus == "", owners: map[string]*Team{}}
	for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		if o.census.Observes(cluster.Key) {
			f.count += len(cluster.Finalizers)
		}
	}
	o.plot(finalizers, float64(f.count), 0)
	server.Watch(api.Clusters.Kind, f.changed)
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

func (f *finalizerList) changed(e kube.Event) {
	before, after := lists(e)
	if f.last = e; slices.Equal(before, after) || !f.lane.census.Observes(e.Object.Key) {
		return
	}
	f.count += len(after) - len(before)
	f.lane.set(finalizers, f.count)
	if !f.fleet {
		f.lane.recorder.Stand("held by", orNone(strings.Join(after, ", ")), false)
	}
}

// wrote judges a controller's write to a cluster, which is the last that was made.
func (f *finalizerList) wrote(author *Controller) {
	if !f.lane.census.Observes(f.last.Object.Key) {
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
			detail := fmt.Sprintf("%s removed the finalizer %q, which %s had put on %s", author.name, name, owner.members[0].name, f.last.Object.Name)
			f.lane.violate(record.NoLostFinalizer, detail, f.last.Cause)
			f.lane.report(f.last.Object.Key, record.Finding{
				Code: "lost-finalizer", Name: "lost finalizer", Harm: record.Hazard, Signal: record.Finalizers, Breaks: []string{record.NoLostFinalizer}, Unit: "finalizers", Size: 1,
				Metrics: []string{"lostFinalizers"},
			}, f.last.Cause, func(lost *record.Finding) {
				lost.Detail = fmt.Sprintf("lost the finalizer %q at %s", name, f.lane.when(lost.From))
			})
		}
	}
}

func (f *finalizerList) finish() (string, sim.Cause) {
	if f.lane.attends(Cleanup) {
		f.lane.calm = "ended with " + record.Plural(f.count, "finalizer")
	}
	return "", 0
}
