package rollouts

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/record"
)

func (r *rollouts) startFindings() {
	f := record.Finding{Code: "rollout", Name: "rollout", Signal: "updated", Metrics: []string{"rolloutTime", "surge", "unavailable", "ready"}}
	r.finding = r.lane.DriftCondition(api.PodsPart, f, r.hold, r.describe)
}

func (r *rollouts) updateFinding(c *rollout) {
	p := r.finding.Set(c.Tally, c.underWay)
	if p == nil {
		return
	}
	if p.Notes == nil {
		p.NoteWrite()
		p.Notes, p.Wanted = c.image, c.Ready
	}
	p.Worst, p.Wanted = max(p.Worst, c.Replicas), min(p.Wanted, c.Ready)
	if p.Notes != c.image {
		p.Notes, p.State = c.image, "changed"
	}
}

func (r *rollouts) hold(p *plant.Problem) record.Hold {
	hold := pods.Of(r.lane.Plant).PodHold(p.Cluster.Cluster, "")
	if r.strategy == nil && !hold.Known() {
		return record.Hold{Code: "no-controller", Holder: "nobody", Trouble: true, Text: "no controller in this lane replaces a Pod for having an old image"}
	}
	return p.OrControllerTrouble(hold, api.PodsPart)
}

func (r *rollouts) describe(p *plant.Problem, f *record.Finding) {
	bounds := fmt.Sprintf("with at most %s and at least %d ready", record.Plural(p.Worst, "Pod"), p.Wanted)
	switch {
	case f.Open():
		f.Detail = fmt.Sprintf("has not finished the rollout that began at %s: %s", p.Lane.When(f.From), r.byCluster[p.Cluster.UID])
	case p.State != "":
		f.Detail = fmt.Sprintf("took %s to finish a rollout that ended on %s, %s", plant.Lasted(f), p.Notes, bounds)
	default:
		f.Detail = fmt.Sprintf("rolled out %s in %s, %s", p.Notes, plant.Lasted(f), bounds)
	}
}
