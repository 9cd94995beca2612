package probes

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "probeRestarts", Whole: true, Summed: true, Headline: true, Doc: "How often the kubelet restarted a container because its startup or liveness probe had failed."},
		func(w *watcher, _ *manager.Group) float64 { return float64(w.restarts) }),
}

// watcher counts the restarts by probes. Postgres never hangs in this model, so none of them was needed.
type watcher struct {
	lane     *plant.Observer
	restarts int
	findings map[*plant.Tally]*record.Episode
}

func observe(o *plant.Observer) any {
	w := &watcher{lane: o, findings: map[*plant.Tally]*record.Episode{}}
	plant.Model[*templates](o.Plant).restarted = w.restarted
	return w
}

func (w *watcher) restarted(r nodes.ProbeRestart) {
	o := w.lane
	t := o.Census.Of(r.Cluster)
	if t == nil || !o.Census.Observes(t.Cluster) {
		return
	}
	w.restarts++
	if finding, known := w.findings[t]; known {
		finding.Grow(1)
		return
	}
	w.findings[t] = o.Report(t.Cluster, record.Finding{
		Code: "probe-restart", Name: "probe restart", Harm: record.Hazard, Severity: record.Degrading, Unit: "restarts", Size: 1,
		Metrics: []string{"probeRestarts"}, Suspects: []record.Option{r.Remedy},
		Because: fmt.Sprintf("the %s probe of %s failed while %s", r.Probe, r.Pod, r.Why),
	}, r.Event, func(f *record.Finding) {
		f.Detail = "had Postgres restarted by a probe at " + o.When(f.From)
		if f.Size > 1 {
			f.Detail = fmt.Sprintf("had Postgres restarted by a probe %s, from %s on", record.Times(int(f.Size)), o.When(f.From))
		}
		if f.Count > 1 {
			f.Detail, f.ForAll = fmt.Sprintf("%s (one of %d clusters)", f.Detail, f.Count), true
		}
	})
}
