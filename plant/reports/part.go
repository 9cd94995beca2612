package reports

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is present if a controller reports the number of ready Pods in the status.
var Part = &plant.Part{
	Name: api.ReportsPart, Hint: "add a reporter", Duty: "reports the ready Pods",
	Script:  &api.Binding{InNeeds: true},
	Settle:  func(_ *plant.Plant, cluster *api.Cluster) { cluster.Status.ReadyReplicas = cluster.Spec.Replicas },
	Signals: signals, Metrics: metrics, Observe: observe,
}

const reported plant.Signal = 0

var signals = []decl.Signal{
	reported: {Name: reportedSignal, Heading: "ready Pods in the status", Summed: true, Unit: decl.Pods, Setpoint: "desired", Doc: "How many Pods the cluster's status says are ready."},
}

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "misreported", Heading: "time with a wrong status", Unit: decl.Seconds, Headline: true, Doc: "The time during which the status reported the wrong number of ready Pods."},
		func(r *reports, _ *manager.Group) float64 { return r.wrong.Total.Seconds() }),
}

// reports compares the clusters' statuses with their Pods.
type reports struct {
	lane          *plant.Observer
	reportedReady int
	wrong         plant.Stopwatch
	finding       plant.Condition
}

func (r *reports) readyIn(cluster *kube.Object) int {
	if cluster == nil || !r.lane.Census.Observes(cluster.Key) {
		return 0
	}
	return api.Clusters.View(cluster).Status.ReadyReplicas
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	r := &reports{lane: o}
	r.startFindings()
	for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		r.reportedReady += r.readyIn(cluster)
	}
	o.Plot(reported, float64(r.reportedReady), 0)
	server.Watch(api.Clusters.Kind, func(e kube.Event) {
		r.reportedReady -= r.readyIn(e.Old)
		if e.Type != kube.Deleted {
			r.reportedReady += r.readyIn(e.Object)
		}
		r.update()
		r.updateFinding(o.Census.Of(e.Object.UID))
	})
	p.Census.Follow(func(t *plant.Tally) {
		r.update()
		r.updateFinding(t)
	})
	o.Finish = r.finish
	return r
}

func (r *reports) update() {
	o := r.lane
	o.Set(reported, r.reportedReady)
	r.wrong.Set(o.Kernel.Now(), r.reportedReady != o.Census.Total.Ready)
	if o.Recorder.KeepsStatus() {
		text := fmt.Sprintf("%d ready", r.reportedReady)
		if r.wrong.Running {
			text += fmt.Sprintf(" ≠ %d", o.Census.Total.Ready)
		}
		o.Recorder.SetStatus("status", text, r.wrong.Running)
	}
}

func (r *reports) finish(*record.Lane) (string, sim.Cause) {
	r.update()
	if r.wrong.Running {
		return fmt.Sprintf("the status says that %d are ready, and %d are", r.reportedReady, r.lane.Census.Total.Ready), 0
	}
	return "", 0
}

func (r *reports) startFindings() {
	f := record.Finding{Code: "wrong-status", Name: "wrong status", Signal: reportedSignal, Metrics: []string{"misreported"}, Normal: record.Time(time.Second)}
	r.finding = r.lane.DriftCondition(api.ReportsPart, f, func(p *plant.Problem) record.Hold { return p.HoldFor(api.ReportsPart) }, describeStatus)
}

func (r *reports) updateFinding(t *plant.Tally) {
	if t == nil || r.lane.Ledger == nil || !r.lane.IsManaged(api.ReportsPart) || !r.lane.Census.Observes(t.Cluster) {
		return
	}
	reportedReady := r.readyIn(r.lane.Server.Get(api.Clusters.Kind, t.Cluster))
	if p := r.finding.Set(t, t.Deleting == nil && reportedReady != t.Ready); p != nil {
		p.Worst = reportedReady
		p.NoteWrite()
	}
}

func describeStatus(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = fmt.Sprintf("ended with a status that says %d Pods are ready, when %d are", p.Worst, p.Counts.Ready)
	} else {
		f.Detail = fmt.Sprintf("had a wrong status for %s", plant.Lasted(f))
	}
	if !f.Open() && plant.Lasted(f) <= f.Normal {
		f.Detail, f.ForAll = fmt.Sprintf("kept its status correct, with a delay of at most %s", plant.Lasted(f)), true
	}
}
