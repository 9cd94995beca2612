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

// overClusters ends the doc of a time that may be longer than the run.
const overClusters = " In a fleet, summed over the clusters."

func timed(name string, headline bool, doc string, of func(*database) float64) Outcome {
	return Outcome{decl.Metric{Name: name, Doc: doc + overClusters, Unit: decl.Seconds, Headline: headline, Summed: true}, plant.Shape{Database: true},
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
	counted("resizes", true, "Filesystems that were made larger.", func(d *database, _ *manager.Group) int { return d.totals.Resizes }),
	counted("lostVolumes", false, "Claims of live clusters that were deleted.", func(d *database, _ *manager.Group) int { return d.lane.lostVolumes }),
	timed("falselyReady", true, "The time for which honest-status was broken.", func(d *database) float64 { return d.falselyReady.Seconds() }),
	counted("probes", false, "Questions that the controller under test put to instances.", func(_ *database, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Questions })
	}),
	counted("commands", false, "Commands that it gave them.", func(_ *database, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Commands })
	}),
}

// database watches all that are observed, as one.
type database struct {
	lane       *Observer
	each       []*oneDatabase
	byKey      map[kube.Key]*oneDatabase
	totals     postgres.Totals
	violations []record.Violation

	// sums are of the signals that are not the worst cluster's.
	sums         [traffic]float64
	lags, usages highest
	// overtake fires when another cluster becomes the worst.
	overtake     *sim.Timer
	falselyReady sim.Time
	findings     databaseFindings
}

// oneDatabase is what is kept of each.
type oneDatabase struct {
	*postgres.Cluster
	place int
	terms [traffic - primaries]float64

	// generation is the cluster's, and reported that at the last write of its status.
	generation, reported int64
	readsReady           bool
	// edit is the last change of the spec.
	edit sim.Cause
	// misleadingSince is Never while the status is honest.
	misleadingSince sim.Time
	told            told
}

func (o *Observer) watchDatabase(server *kube.Server, p *plant.Plant) {
	d := &database{lane: o, byKey: map[kube.Key]*oneDatabase{}}
	o.database, d.overtake = d, o.kernel.NewTimer(func() { d.plot(false) })
	d.startFindings()
	for _, c := range p.Postgres.Clusters {
		if o.census.Observes(c.Key()) {
			one := &oneDatabase{Cluster: c, place: len(d.each), reported: 1, misleadingSince: sim.Never}
			one.read(server.Get(api.Clusters.Kind, c.Key()))
			d.each, d.byKey[c.Key()] = append(d.each, one), one
			c.Follow(func() { d.follow(one) })
		}
	}
	d.lags, d.usages = newHighest(len(d.each)), newHighest(len(d.each))
	for _, one := range d.each {
		d.take(one)
	}
	d.plot(true)
	server.Watch(api.Clusters.Kind, d.clusterChanged)
}

func (d *database) clusterChanged(e kube.Event) {
	one := d.byKey[e.Object.Key]
	if one == nil {
		return
	}
	if one.read(e.Object); e.Type == kube.Modified && !e.Old.Body.SameStatus(e.Object.Body) {
		one.reported = one.generation
		d.follow(one)
		return
	}
	one.edit = e.Cause // the database has yet to be held against it, and will be
	one.readsReady = one.readsReady && e.Type != kube.Deleted
	shift(&d.sums[reportedReady], &one.terms[reportedReady-primaries], share(one.readsReady))
	d.lane.hold(reportedReady, d.mean(reportedReady))
	d.show()
}

func (one *oneDatabase) read(o *kube.Object) {
	status := api.Clusters.View(o).Status
	one.generation = o.Generation
	one.readsReady = !o.Terminating() && status.Conditions.Ready.True && (status.ObservedGeneration == 0 || status.ObservedGeneration == o.Generation)
}

func share(all bool) float64 {
	if all {
		return 1
	}
	return 0
}

func (d *database) follow(one *oneDatabase) {
	d.take(one)
	d.plot(false)
	d.checkStatus(one)
	d.findings.update(one)
	if c := d.lane.convergence; c != nil {
		c.update(one.Key())
	}
}

// take brings one database's part in the signals up to date.
func (d *database) take(one *oneDatabase) {
	v, now := &one.Vitals, d.lane.kernel.Now()
	terms := [traffic]float64{
		primaries: float64(v.Primaries), writable: v.Writable, healthy: float64(v.Healthy), drifted: float64(v.Drifted), connections: float64(v.Connections),
		reportedReady: share(one.readsReady),
	}
	for s := primaries; s < traffic; s++ {
		shift(&d.sums[s], &one.terms[s-primaries], terms[s])
	}
	d.lags.set(one.place, one.line(v.Lag), now)
	d.usages.set(one.place, one.line(v.Usage), now)
}

func (one *oneDatabase) line(r record.Ramp) record.Point {
	return record.Point{At: record.Time(one.Vitals.At), Value: r.Value, Slope: r.Slope}
}

func (d *database) mean(s signal) float64 { return record.Tidy(d.sums[s] / float64(len(d.each))) }

// plot follows the signals that are not where their last points foretold.
func (d *database) plot(all bool) {
	o, now := d.lane, d.lane.kernel.Now()
	d.show()
	latest, lagUntil := d.lags.top(now)
	place, usageUntil := d.usages.top(now)
	if until := min(lagUntil, usageUntil); until != d.overtake.Due() {
		d.overtake.First(until, afterTimeline)
	}
	fullest := d.each[place]
	lines := [traffic]record.Point{
		primaries: {Value: d.sums[primaries]}, healthy: {Value: d.sums[healthy]}, drifted: {Value: d.sums[drifted]}, connections: {Value: d.sums[connections]},
		writable: {Value: d.mean(writable)}, reportedReady: {Value: d.mean(reportedReady)},
		replicationLag: d.lags.lines[latest], diskUsage: d.usages.lines[place], diskUsed: fullest.line(fullest.Vitals.Used), diskSize: {Value: fullest.Vitals.Size},
	}
	for s := primaries; s < traffic; s++ {
		value, slope, last := lines[s].Extend(record.Time(now)), lines[s].Slope, o.course(s).last
		foretold := last.Extend(record.Time(now))
		near := math.Abs(value-foretold) <= 2e-6+1e-9*math.Abs(foretold)
		switch {
		case all || !near:
			o.plot(s, value, slope)
		case math.Abs(slope-last.Slope) > 1e-9*math.Abs(last.Slope):
			o.bend(s, value, slope)
		}
	}
}

func (d *database) checkStatus(one *oneDatabase) {
	o, unmet := d.lane, ""
	if one.readsReady && one.reported < one.generation {
		unmet, _ = o.unmetIn(o.census.Named(one.Key()))
	}
	if p := d.findings.falseReady.set(o.census.Named(one.Key()), unmet != ""); p != nil && p.state == "" {
		p.state, p.Opened = unmet, one.edit
	}
	switch now := o.kernel.Now(); {
	case unmet != "" && one.misleadingSince == sim.Never:
		if one.misleadingSince = now; len(d.violations) == 0 {
			detail := fmt.Sprintf("the status still said Ready about the old spec, with nothing to date it, while %s", unmet)
			d.violations = append(d.violations, o.breach(record.HonestStatus, detail, one.edit))
		}
	case unmet == "" && one.misleadingSince != sim.Never:
		d.falselyReady, one.misleadingSince = d.falselyReady+now-one.misleadingSince, sim.Never
	}
}

func (d *database) finish() {
	first := map[string]int{} // each invariant's place among the violations
	for _, one := range d.each {
		if now := d.lane.kernel.Now(); one.misleadingSince < now {
			d.falselyReady += now - one.misleadingSince
		}
		totals, breaches := one.Finish()
		d.totals.Add(totals)
		d.findings.finish(one)
		for _, b := range breaches {
			v := record.Violation{Invariant: b.Invariant, At: record.Time(b.At), Detail: b.Detail, Event: b.Event}
			if i, known := first[b.Invariant]; !known {
				first[b.Invariant], d.violations = len(d.violations), append(d.violations, v)
			} else if v.At < d.violations[i].At {
				d.violations[i] = v
			}
		}
	}
}
