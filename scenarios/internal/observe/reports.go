package observe

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

var reportOutcomes = []Outcome{
	ofPart(api.Reports, decl.Metric{Name: "misreported", Unit: decl.Seconds, Headline: true, Doc: "The time in which reported was not ready."},
		func(r *reports, _ *manager.Group) float64 { return r.wrong.total.Seconds() }),
}

// reports holds the clusters' statuses against their Pods.
type reports struct {
	lane    *Observer
	said    int
	wrong   stopwatch
	finding condition
}

func (r *reports) readyIn(cluster *kube.Object) int {
	if cluster == nil || !r.lane.census.Observes(cluster.Key) {
		return 0
	}
	return api.Clusters.View(cluster).Status.ReadyReplicas
}

func watchReports(o *Observer, server *kube.Server, p *plant.Plant) watcher {
	r := &reports{lane: o}
	r.startFindings()
	for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		r.said += r.readyIn(cluster)
	}
	o.plot(reported, float64(r.said), 0)
	server.Watch(api.Clusters.Kind, func(e kube.Event) {
		if r.said -= r.readyIn(e.Old); e.Type != kube.Deleted {
			r.said += r.readyIn(e.Object)
		}
		r.update()
		r.updateFinding(o.census.Of(e.Object.UID))
	})
	p.Census.Follow(func(t *plant.Tally) {
		r.update()
		r.updateFinding(t)
	})
	return r
}

func (r *reports) update() {
	o := r.lane
	o.set(reported, r.said)
	if r.wrong.set(o.kernel.Now(), r.said != o.census.Total.Ready); o.recorder.Follows() {
		text := fmt.Sprintf("%d ready", r.said)
		if r.wrong.running {
			text += fmt.Sprintf(" ≠ %d", o.census.Total.Ready)
		}
		o.recorder.Stand("status", text, r.wrong.running)
	}
}

func (r *reports) finish() (string, sim.Cause) {
	if r.update(); r.wrong.running {
		return fmt.Sprintf("the status says that %d are ready, and %d are", r.said, r.lane.census.Total.Ready), 0
	}
	return "", 0
}
