package observe

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// drifting returns the condition of a part that is not as it should be, which breaks converges if it lasts.
func (o *Observer) drifting(duty Duty, f record.Finding, holder func(*problem) record.Hold, describe func(*problem, *record.Finding)) condition {
	f.Breaks = []string{record.Converges}
	if f.Harm == "" {
		f.Harm = record.Drift
	}
	return condition{lane: o, duty: duty, template: f, holder: holder, describe: describe}
}

// openOr words a finding by how it stood last if it is open, and otherwise by a format that takes its length.
func openOr(open, closed string) func(*problem, *record.Finding) {
	return func(p *problem, f *record.Finding) {
		if f.Open() {
			f.Detail = fmt.Sprintf(open, p.lane.when(f.From), p.state)
		} else {
			f.Detail = fmt.Sprintf(closed, lasted(f))
		}
	}
}

// Rollouts.

func (o *Observer) rolling(t *plant.Tally) bool {
	r := watcherOf[*rollouts](o)
	return r != nil && r.byCluster[t.UID] != nil && r.byCluster[t.UID].underWay
}

func (r *rollouts) startFindings() {
	f := record.Finding{Code: "rollout", Name: "rollout", Signal: "updated", Metrics: []string{"rolloutTime", "surge", "unavailable", "ready"}}
	r.finding = r.lane.drifting(Pods, f, r.hold, describeRollout)
}

func (r *rollouts) updateFinding(c *rollout) {
	p := r.finding.set(c.Tally, c.underWay)
	if p == nil {
		return
	}
	if p.notes == nil {
		p.moved()
		p.notes, p.wanted = c.image, c.Ready
	}
	p.worst, p.wanted = max(p.worst, c.Replicas), min(p.wanted, c.Ready)
	if p.notes != c.image {
		p.notes, p.state = c.image, "changed"
	}
}

func (r *rollouts) hold(p *problem) record.Hold {
	hold := r.lane.plant.PodHold(p.cluster.Cluster, "")
	if r.strategy == nil && !hold.Known() {
		return record.Hold{Code: "no-controller", Holder: "nobody", Trouble: true, Text: "no controller in this lane replaces a Pod for having an old image"}
	}
	return p.orTrouble(hold, Pods)
}

func describeRollout(p *problem, f *record.Finding) {
	bounds := fmt.Sprintf("with at most %s and at least %d ready", record.Plural(p.worst, "Pod"), p.wanted)
	switch {
	case f.Open():
		f.Detail = fmt.Sprintf("has not finished the rollout that began at %s: %s", p.lane.when(f.From), watcherOf[*rollouts](p.lane).byCluster[p.cluster.UID])
	case p.state != "":
		f.Detail = fmt.Sprintf("took %s over a rollout that ended on %s, %s", lasted(f), p.notes, bounds)
	default:
		f.Detail = fmt.Sprintf("rolled out %s in %s, %s", p.notes, lasted(f), bounds)
	}
}

// Git.

func (d *drift) startFindings() {
	f := record.Finding{Code: "git-drift", Name: "drift from Git", Signal: "gitDrift", Metrics: []string{"gitDriftTime"}}
	d.finding = d.lane.drifting(Sync, f, d.hold, openOr("has been out of sync with Git since %s: %s", "was out of sync with Git for %s"))
}

func (d *drift) hold(p *problem) record.Hold {
	if head := d.repo.Head.Number; d.fetched < head {
		hold := record.Hold{Code: "git-poll", Holder: "Git", Text: fmt.Sprintf("commit %d had yet to be fetched, as Git is only polled", head)}
		hold.Option = record.Option{Controller: d.lane.duties[Sync][0].Hosts[0].Conn.Name, Path: "refresh", Try: "30s"}
		return p.orTrouble(hold, Sync)
	}
	return p.on(Sync)
}

// reportRevert comes for each sync that undoes an edit, which is the store's last write.
func (d *drift) reportRevert(c *tracked, key api.SpecKey) {
	o, editor := d.lane, c.editor
	if editor == record.User {
		return
	}
	d.undone.add(o.kernel.Now())
	if d.fight != nil {
		d.fight.Grow(1)
		return
	}
	f := record.Finding{Code: "revert", Name: "revert", Harm: record.Excess, Unit: "reverts", Size: 1, Metrics: []string{"reverts", "syncs"}}
	d.fight = o.report(c.key, f, o.lastChange.Cause, func(f *record.Finding) {
		f.Detail = fmt.Sprintf("undid %s's edits %s", editor, record.Times(int(f.Size)))
		f.Because = fmt.Sprintf("Git and %s both set %s, and a sync applies the whole manifest", editor, key)
		if o.goesOn(d.undone) {
			f.Code, f.Name, f.Harm, f.Breaks = "fight", "fight", record.Hazard, []string{record.Converges, record.GoesQuiet}
			f.Because = fmt.Sprintf("Git and %s both set %s, and each takes the other's write for drift", editor, key)
		}
	})
}

// Backups.

func (b *backups) startFindings() {
	f := record.Finding{Code: "backup-schedule", Name: "wrong backup schedule", Signal: "backupAge"}
	hold := func(p *problem) record.Hold { return p.on(Backups) }
	b.finding = b.lane.drifting(Backups, f, hold, openOr("has not been backed up as its spec asks since %s: %s", "put the backup's CronJob right after %s"))
}

func (b *backups) reportMissed(c *calendar, why string, missed sim.Cause) {
	o := b.lane
	if c.missed != nil {
		c.missed.Grow(1)
		return
	}
	if !o.attends(Backups) {
		return
	}
	f := record.Finding{
		Code: "missed-backup", Name: "missed backup", Harm: record.Hazard, Severity: record.Degrading, Signal: "backupAge", Unit: "backups", Size: 1,
		Metrics: []string{"missedBackups", "backups"}, Because: why,
	}
	if p := b.finding.open[o.census.Named(c.cluster)]; p != nil && o.ledger.Sampling() {
		hold := p.on(Backups)
		f.Because, f.Causes, f.Suspects = why+": "+hold.Say(o.ledger.Clock), []record.ID{hold.Cause}, []record.Option{hold.Option}
	}
	c.missed = o.report(c.cluster, f, missed, func(f *record.Finding) { f.Detail = "missed " + record.Plural(int(f.Size), "backup") })
}

// Access.

func (d *doors) startFindings() {
	f := record.Finding{Code: "locked-out", Name: "lockout", Harm: record.Unavailable, Signal: "lockedOut", Metrics: []string{"timeLockedOut", "falseStarts"}}
	d.finding = d.lane.drifting(Access, f, d.hold, openOr("has locked applications out since %s: %s", "locked applications out for %s"))
}

func (d *doors) hold(p *problem) record.Hold {
	key := p.cluster.Cluster
	secret := api.Secrets.View(d.server.Get(api.Secrets.Kind, api.SecretKey(api.Clusters.View(d.server.Get(api.Clusters.Kind, key)))))
	if secret.UID == 0 {
		return record.Hold{Code: "no-secret", Holder: record.User, Trouble: true, Cause: p.Opened, Text: "the Secret was gone"}
	}
	for _, kind := range []api.ChildKind{api.Logins, api.Proxies} {
		switch child := kind.View(d.server.Get(kind.Kind, api.ChildKey(kind, key))); {
		case child.Status.Password == secret.Spec.Password:
		case child.Spec != secret.Spec && p.cluster.Serving == 0:
			return p.onPods()
		case child.Spec != secret.Spec:
			return p.on(Access)
		case child.Status.Lacks != "":
			return record.Hold{Code: "false-start", Holder: "the children", Text: child.Name + " had started before what it depends on, and was backing off"}
		default:
			return record.Hold{Code: "child-start", Holder: "the children", Routine: true, Text: "the Login and the Proxy were starting"}
		}
	}
	return record.Hold{}
}

// Status.

func (r *reports) startFindings() {
	f := record.Finding{Code: "wrong-status", Name: "wrong status", Signal: record.Reported, Metrics: []string{"misreported"}, Normal: record.Time(time.Second)}
	r.finding = r.lane.drifting(Status, f, func(p *problem) record.Hold { return p.on(Status) }, describeStatus)
}

func (r *reports) updateFinding(t *plant.Tally) {
	if t == nil || r.lane.ledger == nil || !r.lane.attends(Status) || !r.lane.census.Observes(t.Cluster) {
		return
	}
	said := r.readyIn(r.lane.server.Get(api.Clusters.Kind, t.Cluster))
	if p := r.finding.set(t, t.Going == nil && said != t.Ready); p != nil {
		p.worst = said
		p.moved()
	}
}

func describeStatus(p *problem, f *record.Finding) {
	if f.Open() {
		f.Detail = fmt.Sprintf("ended with a status that says %d Pods are ready, when %d are", p.worst, p.counts.Ready)
	} else {
		f.Detail = fmt.Sprintf("had a wrong status for %s", lasted(f))
	}
	if !f.Open() && lasted(f) <= f.Normal {
		f.Detail, f.ForAll = fmt.Sprintf("kept its status true, to within %s", lasted(f)), true
	}
}

// The cloud.

func (c *provider) startFindings() {
	f := record.Finding{
		Code: "cloud-drift", Name: "drift from the cloud", Signal: record.OutOfSync,
		Metrics: []string{"driftTime", "cloudCalls", "cloudErrors", "cloudThrottled", "convergeTime", "queueWait", "unconverged"},
	}
	c.finding = c.lane.drifting(Cloud, f, c.hold, c.describe)
}

func (c *provider) updateFinding(cluster kube.Key) {
	if c.lane.ledger == nil {
		return
	}
	t := c.lane.census.Named(cluster)
	if p := c.finding.open[t]; p != nil && !c.Audit.IsOutOfSync(cluster) {
		p.notes = api.Clusters.View(c.lane.server.Get(api.Clusters.Kind, cluster)).Status.InCloud().Stack.Rollback
	}
	isNew := c.finding.open[t] == nil
	if p := c.finding.set(t, c.Audit.IsOutOfSync(cluster)); p != nil && isNew && c.lane.lastChange.At < c.lane.kernel.Now() {
		p.state = changedOutside
	}
}

const changedOutside = "a change in the cloud is no event"

func (c *provider) hold(p *problem) record.Hold {
	hold := p.on(Cloud)
	if p.state == changedOutside && hold.Idle {
		idle := hold
		hold.Text, hold.Words = "", func(clock record.Clock) string { return changedOutside + ", and " + idle.Say(clock) }
	}
	if !hold.Trouble && c.Audit.Provisioning(p.cluster.Cluster) {
		p.demand.Since = c.lane.kernel.Now() + 1 // until it is done, there is nothing for a reconcile to do
		return record.Hold{
			Code: "provisioning", Holder: record.Provider, Routine: true, Text: "the cloud was provisioning",
			Option: record.Option{Path: "plant.cloud.provisionTime", Try: "0s"},
		}
	}
	return hold
}

func (c *provider) describe(p *problem, f *record.Finding) {
	switch undo, _ := p.notes.(api.Rollback); {
	case f.Open():
		f.Detail = "ended out of sync with the cloud: " + c.Audit.Shortfall(p.cluster.Cluster)
	case p.cluster.Going != nil && p.cluster.Going.Terminating():
		f.Detail = fmt.Sprintf("cleaned up in the cloud %s after the cluster's deletion", lasted(f))
	case undo.Done:
		f.Detail, f.Because = fmt.Sprintf("rolled back, and had cleaned up after %s", lasted(f)), undo.Because
	default:
		f.Detail = fmt.Sprintf("was in sync with the cloud after %s", lasted(f))
	}
}

func (c *provider) reportLeak(cause sim.Cause) {
	n := c.Audit.Unnamed
	c.lane.ledger.Add(record.Finding{
		Code: "leak", Name: "leak", Harm: record.Hazard, Signal: "unrecorded", Breaks: []string{record.NoLeaks}, Unit: decl.Resources, Size: float64(n),
		Metrics: []string{"leaks"}, Detail: "leaked " + record.Plural(n, "resource"), Otherwise: "no cluster's status names it, and nothing cleaned it up",
	}, cause, nil)
}

func (c *provider) reportDuplicate(detail string, original sim.Cause) {
	c.lane.ledger.Add(record.Finding{
		Code: "duplicate", Name: "duplicate", Harm: record.Excess, Breaks: []string{record.NoDuplicates}, Unit: decl.Resources, Size: 1,
		Metrics: []string{"duplicates"}, Detail: "did its work twice: " + detail, Causes: []record.ID{c.lane.kernel.Cause()},
	}, original, nil)
}
