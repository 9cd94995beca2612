package postgres

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// databaseFindings holds the conditions that are tracked for each database: outages, differences from the spec,
// split brain and a false Ready.
type databaseFindings struct {
	lane *plant.Observer
	// tally returns a cluster's entry in the census.
	tally                                  func(kube.Key) *plant.Tally
	outage, offSpec, primaries, falseReady plant.Condition
}

// reportedHistory records how much of one database's history has already been reported as findings.
type reportedHistory struct {
	totals Totals
	// loss is the finding of the latest cause of lost writes.
	loss *record.Episode
	// downtime is the database's total downtime when its current outage began.
	downtime float64
	diskFull bool
	// restarts are the failovers of a primary that was only being restarted.
	restarts plant.Recurrence
	// diskCheck is the work that a controller has had to do about the disks since they were last grown.
	diskCheck manager.Demand
}

func (d *databaseObserver) startFindings() {
	o := d.lane
	blocked := func(of func(*Cluster) Blocker) func(*plant.Problem) record.Hold {
		return func(p *plant.Problem) record.Hold { return resolveBlocker(p, of(d.byKey[p.Cluster.Cluster].Cluster)) }
	}
	d.findings = databaseFindings{
		lane: o, tally: o.Census.Named,
		outage: plant.Condition{
			Lane: o, IfOpen: record.Failing, Describe: d.describeOutage, Holder: d.holdOutage,
			Template: record.Finding{
				Code: "outage", Name: "outage", Harm: record.Unavailable, Signal: "writable", Unit: decl.Seconds,
				Metrics: []string{"downtime", "detecting", "deciding", "promoting", "rerouting", "standbyWait", "failovers", "switchovers"},
			},
		},
		offSpec: plant.Condition{
			Lane: o, IfOpen: record.Failing, Describe: d.describeOffSpec, Holder: blocked((*Cluster).SpecBlocker),
			Template: record.Finding{Code: "off-spec", Name: "mismatch with the spec", Harm: record.Drift, Signal: "healthy", Breaks: []string{plant.Converges}, Metrics: []string{"drifted", "convergeTime"}},
		},
		primaries: plant.Condition{
			Lane: o, Describe: describePrimaries, Holder: holdPrimaries,
			Template: record.Finding{Code: "two-primaries", Name: "split brain", Harm: record.Hazard, Signal: "primaries", Breaks: []string{OnePrimary}},
		},
		falseReady: plant.Condition{
			Lane: o, Describe: describeFalseReady, Holder: func(p *plant.Problem) record.Hold { return p.HoldFor(api.PodsPart) },
			Template: record.Finding{Code: "false-ready", Name: "false Ready", Harm: record.Hazard, Signal: "reportedReady", Breaks: []string{HonestStatus}, Metrics: []string{"falselyReady"}},
		},
	}
}

// holdOutage returns what keeps clients from committing. If that is a primary in trouble which a standby could
// replace, then whatever hinders the controller prolongs the outage too.
func (d *databaseObserver) holdOutage(p *plant.Problem) record.Hold {
	c := d.byKey[p.Cluster.Cluster].Cluster
	b := c.ClientBlocker()
	own := resolveBlocker(p, b)
	if b.Next == ByController || !own.Trouble || !c.awaitsFailover() {
		return own
	}
	hindrance := p.HoldFor(api.PodsPart)
	if !hindrance.Trouble || hindrance.Code == own.Code || d.lane.Server.Down() {
		return own
	}
	both := hindrance
	both.Code, both.Text = "failover-hindered", ""
	both.Words = func(clock record.Clock) string {
		return own.Say(clock) + ", and there was no failover while " + hindrance.Say(clock)
	}
	return both
}

// resolveBlocker follows a blocker to the Pod or the controller that the database waits for, and returns what holds
// that up.
func resolveBlocker(p *plant.Problem, b Blocker) record.Hold {
	switch b.Next {
	case ByPod:
		if hold := pods.Of(p.Lane.Plant).PodHold(p.Cluster.Cluster, b.Instance); hold.Known() {
			return hold
		}
		return p.HoldFor(api.PodsPart) // there is no such Pod
	case ByController:
		if b.Code == OffSpec {
			if hold := pods.Hold(p); hold.Trouble {
				return hold
			}
			return p.HoldFor(api.PodsPart)
		}
		return p.OrControllerTrouble(b.Hold, api.PodsPart)
	default:
		return b.Hold
	}
}

// update is called after a database has been recomputed. The kernel's cause is the last event that affected the
// database.
func (w *databaseFindings) update(db *observedDatabase) {
	o := w.lane
	if o.Ledger == nil {
		return
	}
	t, v := w.tally(db.Key()), &db.Vitals
	if p := w.outage.Open[t]; p != nil {
		p.Size = db.Downtime - db.seen.downtime
	} else {
		db.seen.downtime = db.Downtime
	}
	settled := o.Kernel.Cause()
	o.Kernel.SetCause(cmp.Or(db.LastClientChange(), settled))
	p := w.outage.Set(t, db.Serves() && v.Writable < 1)
	o.Kernel.SetCause(settled)
	if p != nil {
		state, _ := p.Notes.(outageState)
		if v.Writable == 0 && (p.Notes == nil || state.writable > 0) {
			state.allSince, state.readOnly = record.Time(o.Kernel.Now()), db.ReadOnly()
		}
		state.writable = v.Writable
		p.Notes = state
		p.Worst = max(p.Worst, int(100*(1-v.Writable)+0.5))
	}
	if p := w.offSpec.Set(t, v.Unmet != ""); p != nil && p.State != v.Unmet {
		p.State, p.Causes = v.Unmet, append(p.Causes[:0], v.UnmetCause)
		if p.Notes == nil {
			p.Notes = v.Unmet
		}
	}
	if p := w.primaries.Set(t, v.Primaries > 1); p != nil && v.Primaries > p.Worst {
		p.Worst, p.Notes = v.Primaries, record.Time(o.Kernel.Now())
		if p.Because == "" {
			p.Because, p.Mistake = db.SecondPrimary()
		}
	}
	w.countLosses(db)
	w.reportIncidents(db)
	db.seen.totals = db.Totals
}

func (w *databaseFindings) countLosses(db *observedDatabase) {
	lost := db.LostWrites - db.seen.totals.LostWrites
	if lost <= 0 {
		return
	}
	// A replaced primary may keep taking writes for a long time. All of those count as one loss.
	how, cause := db.LastLoss()
	if e := db.seen.loss; e != nil && e.Because == how {
		e.Grow(float64(lost))
		return
	}
	db.seen.loss = w.lane.Report(db.Key(), record.Finding{
		Code: "lost-writes", Name: "loss of writes", Harm: record.DataLoss, Breaks: []string{NoLostWrites}, Size: float64(lost), Unit: "writes",
		Because: how, Metrics: []string{"lostWrites"},
	}, cause, func(f *record.Finding) { f.Detail = "lost " + record.Plural(int(f.Size), "acknowledged write") })
}

func (w *databaseFindings) reportIncidents(db *observedDatabase) {
	o, before, now := w.lane, &db.seen.totals, record.Time(w.lane.Kernel.Now())
	if db.FalseAlarms > before.FalseAlarms {
		o.Report(db.Key(), record.Finding{
			Code: "needless-failover", Name: "unnecessary failover", Harm: record.Hazard, Severity: record.Degrading, Unit: "failovers", Size: 1,
			Metrics: []string{"falseAlarms", "failovers"}, Detail: "failed over unnecessarily at " + o.When(now),
			Because: "the old primary was healthy and all clients could commit, but the controller could not see that",
		}, db.LastPromotion(), nil)
	}
	if db.OwnRestarts > before.OwnRestarts {
		w.reportOwnRestart(db)
	}
	if db.ReplayPauses > before.ReplayPauses {
		o.Report(db.Key(), record.Finding{
			Code: "paused-replay", Name: "paused replay", Harm: record.Hazard, Severity: record.Degrading, Unit: "pauses", Size: float64(db.ReplayPauses - before.ReplayPauses),
			Metrics: []string{"replayPauses"},
			Because: "the primary's WAL had a higher max_connections than a standby's setting",
		}, db.LastPause(), func(f *record.Finding) {
			f.Detail = fmt.Sprintf("paused the replay of %s at %s", record.Plural(int(f.Size), "standby"), o.When(f.From))
		})
	}
	if db.Resizes > before.Resizes {
		db.seen.diskCheck = manager.Demand{Since: sim.Time(now)}
	}
	if full := db.FullDisk(); full != nil && !db.seen.diskFull {
		db.seen.diskFull = true
		w.reportFullDisk(db, full)
	}
}

func (w *databaseFindings) reportOwnRestart(db *observedDatabase) {
	o := w.lane
	db.seen.restarts.Add(o.Kernel.Now())
	o.Report(db.Key(), record.Finding{
		Code: "restart-failover", Name: "unnecessary failover", Harm: record.Hazard, Severity: record.Degrading, Unit: "failovers", Size: 1,
		Metrics: []string{"failovers"}, Because: "the controller had restarted the primary, and then mistook the restart for a failure",
	}, db.LastPromotion(), func(f *record.Finding) {
		f.Detail = "failed over unnecessarily at " + o.When(f.From)
		if o.Persists(db.seen.restarts) {
			f.Detail, f.ForAll = fmt.Sprintf("failed over repeatedly from %s on, %s in total", o.When(record.Time(db.seen.restarts.First)), record.Times(f.Count)), true
			f.Severity, f.Breaks = record.Failing, []string{plant.Converges, plant.GoesQuiet}
		}
	})
}

// reportFullDisk blames the volume if that explains why the disk was not grown, and otherwise the controller.
func (w *databaseFindings) reportFullDisk(db *observedDatabase, full *FullDisk) {
	o := w.lane
	f := record.Finding{
		Code: "full-disk", Name: "full disk", Harm: record.Hazard, Signal: "diskUsage", Breaks: []string{DiskNotFull}, Unit: "disks", Size: 1,
		Detail: "filled the disk of " + full.Instance + " at " + o.When(record.Time(o.Kernel.Now())), Because: full.Volume, Metrics: []string{"resizes"},
	}
	if f.Because == "" && o.Ledger.Sampling() && db.hosting == nil {
		hold := o.HoldOf(api.PodsPart, db.Key(), &db.seen.diskCheck)
		if hold.Trouble || hold.Restraint {
			f.Because, f.Causes = hold.Say(o.Ledger.Clock), []record.ID{hold.Cause}
			f.Suspects = append(f.Suspects, hold.Option)
		}
		f.Because = cmp.Or(f.Because, "the controller had not requested a larger disk")
	}
	if full.WAL != "" && f.Because != "" {
		f.Because = full.WAL + ", and " + f.Because
	} else if db.hosting != nil {
		f.Because = cmp.Or(f.Because, full.WAL)
	}
	o.Report(db.Key(), f, full.Cause, nil)
}

func (w *databaseFindings) finish(db *observedDatabase) {
	if p := w.outage.Open[w.tally(db.Key())]; p != nil {
		p.Size = db.Downtime - db.seen.downtime
	}
	if w.lane.Ledger != nil {
		w.countLosses(db)
	}
}

// outageState is the state of an outage: the share of clients that can commit, and since when no client can.
type outageState struct {
	writable float64
	allSince record.Time
	// readOnly means that the primary was then still answering reads.
	readOnly bool
}

func (d *databaseObserver) describeOutage(p *plant.Problem, f *record.Finding) {
	if !f.Open() && d.byKey[p.Cluster.Cluster].LostWrites == 0 {
		f.Context = "no write was lost"
	}
	state, _ := p.Notes.(outageState)
	if f.Open() {
		d.blameIdleController(p, f)
	}
	switch writable := state.writable; {
	case f.Open() && writable == 0 && state.readOnly:
		f.Detail = "has accepted no writes since " + p.Lane.When(state.allSince)
	case f.Open() && writable == 0:
		f.Detail = "has been down since " + p.Lane.When(state.allSince)
	case f.Open():
		f.Detail = fmt.Sprintf("ended with %s%% of its clients unable to write", record.Number(100*(1-writable)))
	case p.Worst < 100:
		f.Detail = fmt.Sprintf("left up to %d%% of its clients unable to write for %s", p.Worst, plant.Lasted(f))
	case state.readOnly:
		f.Detail = "accepted no writes for " + plant.Lasted(f).String()
	case record.FromSeconds(f.Size).String() != plant.Lasted(f).String():
		f.Detail = fmt.Sprintf("was down for %s, or %s weighted by the share of clients affected", plant.Lasted(f), record.FromSeconds(f.Size))
	default:
		f.Detail = "was down for " + plant.Lasted(f).String()
	}
}

// blameIdleController adds the controller to the cause of an outage that only it could have ended, if it did nothing.
func (d *databaseObserver) blameIdleController(p *plant.Problem, f *record.Finding) {
	b := d.byKey[p.Cluster.Cluster].ClientBlocker()
	if b.Next != ByController {
		return
	}
	if hold := p.ControllerHold; (hold.Idle || hold.Restraint) && !hold.Trouble {
		f.Because = b.Say(p.Lane.Ledger.Clock) + ", and " + hold.Say(p.Lane.Ledger.Clock)
	}
}

func (d *databaseObserver) describeOffSpec(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = "did not match its spec at the end: " + p.State
	} else {
		f.Detail = fmt.Sprintf("matched its spec after %s, with no downtime", plant.Lasted(f))
		if d.totals.Downtime > 0 {
			f.Detail = fmt.Sprintf("matched its spec after %s", plant.Lasted(f))
		}
	}
}

func holdPrimaries(*plant.Problem) record.Hold {
	return record.Hold{Code: "unfenced", Holder: "the old primary", Text: "the old primary kept accepting writes, because nothing had fenced or demoted it"}
}

func describePrimaries(p *plant.Problem, f *record.Finding) {
	f.Detail = "had 2 primaries from " + p.Lane.When(f.From)
	if since, _ := p.Notes.(record.Time); p.Worst > 2 {
		f.Detail += fmt.Sprintf(", and %d from %s", p.Worst, p.Lane.When(since))
	}
}

func describeFalseReady(p *plant.Problem, f *record.Finding) {
	f.Detail = fmt.Sprintf("wrongly reported Ready for %s", record.FromSeconds(f.Size))
	f.Because = "its status had no observedGeneration to show that it described the old spec, while " + p.State
}
