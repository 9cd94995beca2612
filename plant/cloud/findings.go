package cloud

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

func (c *cloudObserver) startFindings() {
	f := record.Finding{
		Code: "cloud-drift", Name: "drift from the cloud", Signal: outOfSyncSignal,
		Metrics: []string{"driftTime", "cloudCalls", "cloudErrors", "cloudThrottled", "convergeTime", "queueWait", "unconverged"},
	}
	c.finding = c.lane.DriftCondition(api.CloudPart, f, c.hold, c.describe)
}

func (c *cloudObserver) updateFinding(cluster kube.Key) {
	if c.lane.Ledger == nil {
		return
	}
	t := c.lane.Census.Named(cluster)
	if p := c.finding.Open[t]; p != nil && !c.Audit.IsOutOfSync(cluster) {
		p.Notes = api.Clusters.View(c.lane.Server.Get(api.Clusters.Kind, cluster)).Status.InCloud().Stack.Rollback
	}
	isNew := c.finding.Open[t] == nil
	if p := c.finding.Set(t, c.Audit.IsOutOfSync(cluster)); p != nil && isNew && c.lane.LastChange.At < c.lane.Kernel.Now() {
		p.State = changedOutside
	}
}

const changedOutside = "a change in the cloud sends no event"

func (c *cloudObserver) hold(p *plant.Problem) record.Hold {
	hold := p.HoldFor(api.CloudPart)
	if p.State == changedOutside && hold.Idle {
		idle := hold
		hold.Text, hold.Words = "", func(clock record.Clock) string { return changedOutside + ", and " + idle.Say(clock) }
	}
	if !hold.Trouble && c.Audit.Provisioning(p.Cluster.Cluster) {
		p.Demand.Since = c.lane.Kernel.Now() + 1 // a reconcile has nothing to do until the resource is ready
		return record.Hold{
			Code: "provisioning", Holder: actor, Routine: true, Text: "the cloud was provisioning",
			Option: record.Option{Path: "plant.cloud.provisionTime", Try: "0s"},
		}
	}
	return hold
}

func (c *cloudObserver) describe(p *plant.Problem, f *record.Finding) {
	if stats := c.Stats; stats.Errors > 1 {
		f.Context = fmt.Sprintf("%d of %d calls to the cloud failed", stats.Errors, stats.Calls)
	}
	switch undo, _ := p.Notes.(api.Rollback); {
	case f.Open():
		f.Detail = "ended out of sync with the cloud: " + c.Audit.SyncProblem(p.Cluster.Cluster)
	case p.Cluster.Deleting != nil && p.Cluster.Deleting.Terminating():
		f.Detail = fmt.Sprintf("cleaned up in the cloud %s after the cluster's deletion", plant.Lasted(f))
	case undo.Done:
		f.Detail, f.Because = fmt.Sprintf("rolled back, and had cleaned up after %s", plant.Lasted(f)), undo.Because
	default:
		f.Detail = fmt.Sprintf("was in sync with the cloud after %s", plant.Lasted(f))
	}
}

func (c *cloudObserver) reportLeak(cause sim.Cause) {
	n := c.Audit.Unrecorded
	c.lane.Ledger.Add(record.Finding{
		Code: "leak", Name: "leaked resource", Harm: record.Hazard, Signal: "unrecorded", Breaks: []string{NoLeaks}, Unit: decl.Resources, Size: float64(n),
		Metrics: []string{"leaks"}, Detail: "leaked " + record.Plural(n, "resource"), Otherwise: "no cluster's status names it, and nothing cleaned it up",
	}, cause, nil)
}

func (c *cloudObserver) reportDuplicate(detail string, original sim.Cause) {
	c.lane.Ledger.Add(record.Finding{
		Code: "duplicate", Name: "duplicated work", Harm: record.Excess, Breaks: []string{NoDuplicates}, Unit: decl.Resources, Size: 1,
		Metrics: []string{"duplicates"}, Detail: "did its work twice: " + detail, Causes: []record.ID{c.lane.Kernel.Cause()},
	}, original, nil)
}
