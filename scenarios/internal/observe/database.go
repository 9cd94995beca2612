package observe

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

func counted(name string, headline bool, doc string, of func(*database, *manager.Group) int) Outcome {
	return Outcome{decl.Metric{Name: name, Doc: doc, Whole: true, Headline: headline}, plant.Shape{Database: true},
		func(o *Observer, h *manager.Group) float64 { return float64(of(o.database, h)) }}
}

func timed(name string, headline bool, doc string, of func(*database) float64) Outcome {
	return Outcome{decl.Metric{Name: name, Doc: doc, Unit: decl.Seconds, Headline: headline}, plant.Shape{Database: true},
		func(o *Observer, _ *manager.Group) float64 { return of(o.database) }}
}

var databaseOutcomes = []Outcome{
	counted("lostWrites", true, "Commits that a client was told of, and that then went missing. Those from before time 0 count only if a standby lacked them.",
		func(d *database, _ *manager.Group) int { return d.totals.LostWrites }),
	timed("downtime", true, "The time in which clients could not commit, weighted by their share. It counts from the first commit, while any replicas are wanted.",
		func(d *database) float64 { return d.totals.Downtime }),
	timed("detecting", false, "Of the outages that a promotion ended: the time until the controller took the primary for failed, failoverDelay included.", func(d *database) float64 { return d.totals.Phases[0] }),
	timed("deciding", false, "From then until it ordered the promotion: any wait for a quorum, fencing, and the choice of a successor.", func(d *database) float64 { return d.totals.Phases[1] }),
	timed("promoting", false, "From then until the standby was a primary.", func(d *database) float64 { return d.totals.Phases[2] }),
	timed("rerouting", false, "From then until clients had reached it.", func(d *database) float64 { return d.totals.Phases[3] }),
	timed("standbyWait", false, "From then until it had the synchronous standbys that a commit waits for.", func(d *database) float64 { return d.totals.Phases[4] }),
	counted("replayPauses", false, "The times that a standby paused its replay, on meeting a max_connections above its own.", func(d *database, _ *manager.Group) int { return d.totals.ReplayPauses }),
	counted("failovers", true, "Promotions of a standby whose primary had not stepped down.", func(d *database, _ *manager.Group) int { return d.totals.Failovers }),
	counted("falseAlarms", true, "Those of them that replaced a primary with nothing wrong: all clients could commit, and its standbys and the API server reached it.",
		func(d *database, _ *manager.Group) int { return d.totals.FalseAlarms }),
	counted("switchovers", true, "Promotions of a standby whose primary had stepped down.", func(d *database, _ *manager.Group) int { return d.totals.Switchovers }),
	counted("resizes", true, "Filesystems that were made larger.", func(d *database, _ *manager.Group) int { return d.Storage().Resizes }),
	timed("falselyReady", true, "The time for which honest-status was broken.", func(d *database) float64 { return d.falselyReady.Seconds() }),
	counted("probes", false, "Questions that the controller under test put to instances.", func(_ *database, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Questions })
	}),
	counted("commands", false, "Commands that it gave them.", func(_ *database, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Commands })
	}),
}

// database watches one.
type database struct {
	*postgres.Cluster
	lane       *Observer
	totals     postgres.Totals
	violations []record.Violation

	cluster api.Cluster
	// reported is the generation at the last write of the status, and edit the
	// last change of the spec.
	reported int64
	edit     sim.Cause
	// misleadingSince is Never while the status is honest.
	misleadingSince, falselyReady sim.Time
}

func (o *Observer) watchDatabase(server *kube.Server, p *plant.Plant) {
	d := &database{Cluster: p.Postgres, lane: o, reported: 1, misleadingSince: sim.Never}
	d.cluster = api.Clusters.View(server.Get(api.Clusters.Kind, p.Census.Tallies[0].Cluster))
	o.database = d
	d.plot(true)
	d.Follow(func() { d.plot(false) })
	server.Watch(api.Clusters.Kind, func(e kube.Event) {
		if d.cluster = api.Clusters.View(e.Object); e.Old.Body.SameStatus(e.Object.Body) {
			d.edit = e.Cause // the database has yet to be held against it, and will be
			o.set(reportedReady, d.readsReady())
		} else {
			d.reported = d.cluster.Generation
			d.plot(false)
		}
	})
}

func (d *database) readsReady() int {
	status := d.cluster.Status
	if status.Conditions.Ready.True && (status.ObservedGeneration == 0 || status.ObservedGeneration == d.cluster.Generation) {
		return 1
	}
	return 0
}

// plot follows the signals that are not where their last points foretold.
func (d *database) plot(all bool) {
	o, v := d.lane, &d.Vitals
	now := record.Time(o.kernel.Now())
	whole := func(n int) record.Ramp { return record.Ramp{Value: float64(n)} }
	ramps := [traffic]record.Ramp{
		primaries: whole(v.Primaries), writable: {Value: v.Writable}, healthy: whole(v.Healthy), drifted: whole(v.Drifted), connections: whole(v.Connections),
		replicationLag: v.Lag, diskUsage: v.Usage, diskUsed: v.Used, diskSize: {Value: v.Size}, reportedReady: whole(d.readsReady()),
	}
	for s := primaries; s < traffic; s++ {
		r, last := ramps[s], o.course(s).last
		r.Value = record.Point{At: record.Time(v.At), Value: r.Value, Slope: r.Slope}.Extend(now)
		foretold := last.Extend(now)
		near := math.Abs(r.Value-foretold) <= 2e-6+1e-9*math.Abs(foretold)
		switch {
		case all || !near:
			o.plot(s, r.Value, r.Slope)
		case math.Abs(r.Slope-last.Slope) > 1e-9*math.Abs(last.Slope):
			o.bend(s, r.Value, r.Slope)
		}
	}
	d.checkStatus()
}

func (d *database) checkStatus() {
	o := d.lane
	unmet, _ := o.unmet()
	misleading := d.readsReady() == 1 && d.reported < d.cluster.Generation && unmet != ""
	switch now := o.kernel.Now(); {
	case misleading && d.misleadingSince == sim.Never:
		if d.misleadingSince = now; len(d.violations) == 0 {
			detail := fmt.Sprintf("the status still said Ready about the old spec, with nothing to date it, while %s", unmet)
			d.violations = append(d.violations, o.breach(record.HonestStatus, detail, d.edit))
		}
	case !misleading && d.misleadingSince != sim.Never:
		d.falselyReady, d.misleadingSince = d.falselyReady+now-d.misleadingSince, sim.Never
	}
}

func (d *database) finish() {
	if now := d.lane.kernel.Now(); d.misleadingSince < now {
		d.falselyReady += now - d.misleadingSince
	}
	var breaches []postgres.Breach
	d.totals, breaches = d.Finish()
	for _, b := range breaches {
		d.violations = append(d.violations, record.Violation{Invariant: b.Invariant, At: record.Time(b.At), Detail: b.Detail, Event: b.Event})
	}
}
