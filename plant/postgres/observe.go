package postgres

import (
	"fmt"
	"math"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// databaseObserver watches all the observed databases, and combines them into one set of signals.
type databaseObserver struct {
	lane       *plant.Observer
	each       []*observedDatabase
	byKey      map[kube.Key]*observedDatabase
	totals     Totals
	violations []record.Violation

	// sums holds the signals that are added up over the clusters. The other signals show the worst cluster.
	sums         [signalCount]float64
	lags, usages maxTracker
	// overtake fires when another cluster becomes the worst.
	overtake     *sim.Timer
	falselyReady sim.Time
	findings     databaseFindings
	lostVolumes  func() int
}

// observedDatabase is the observer's state for one cluster.
type observedDatabase struct {
	*Cluster
	place int
	terms [signalCount]float64

	// generation is the cluster's current generation. reported is the generation when the status was last written.
	generation, reported int64
	readsReady           bool
	// edit is the last change of the spec.
	edit sim.Cause
	// misleadingSince is Never while the status is honest.
	misleadingSince sim.Time
	seen            reportedHistory
}

func observe(o *plant.Observer) any {
	server := o.Server
	d := &databaseObserver{lane: o, lostVolumes: storage.LostVolumes(o), byKey: map[kube.Key]*observedDatabase{}}
	d.overtake = o.Kernel.NewTimer(func() { d.plot(false) })
	d.startFindings()
	for _, c := range FleetOf(o.Plant).Clusters {
		if o.Census.Observes(c.Key()) {
			db := &observedDatabase{Cluster: c, place: len(d.each), reported: 1, misleadingSince: sim.Never}
			db.read(server.Get(api.Clusters.Kind, c.Key()))
			d.each, d.byKey[c.Key()] = append(d.each, db), db
			c.Follow(func() { d.follow(db) })
		}
	}
	d.lags, d.usages = newMaxTracker(len(d.each)), newMaxTracker(len(d.each))
	for _, db := range d.each {
		d.updateTerms(db)
	}
	d.plot(true)
	server.Watch(api.Clusters.Kind, d.clusterChanged)
	pods.WatcherOf(o).Instances = d.unmetIn
	o.Routine, o.Finish = onlyDiskSpace, d.finish
	o.Behind = func(cluster kube.Key) bool { return d.byKey[cluster].Vitals.Unmet != "" }
	return d
}

func (d *databaseObserver) unmetIn(t *plant.Tally) (string, sim.Cause) {
	v := &d.byKey[t.Cluster].Vitals
	if d.lane.Several && v.Unmet != "" && !strings.HasPrefix(v.Unmet, t.Cluster.Name) {
		return "in " + t.Cluster.Name + ", " + v.Unmet, v.UnmetCause
	}
	return v.Unmet, v.UnmetCause
}

// onlyDiskSpace reports whether an event changes nothing but the DiskSpace condition of a cluster's status.
func onlyDiskSpace(e kube.Event) bool {
	if e.Object.Kind != api.Clusters.Kind || e.Type != kube.Modified || !e.Old.Body.SameSpec(e.Object.Body) {
		return false
	}
	before, after := api.Clusters.View(e.Old).Status, api.Clusters.View(e.Object).Status
	before.Conditions.DiskSpace = after.Conditions.DiskSpace
	return before == after
}

func (d *databaseObserver) clusterChanged(e kube.Event) {
	db := d.byKey[e.Object.Key]
	if db == nil {
		return
	}
	db.read(e.Object)
	if e.Type == kube.Modified && !e.Old.Body.SameStatus(e.Object.Body) {
		db.reported = db.generation
		d.follow(db)
		return
	}
	db.edit = e.Cause // the database is compared with the new spec at its next recompute
	db.readsReady = db.readsReady && e.Type != kube.Deleted
	plant.Shift(&d.sums[reportedReady], &db.terms[reportedReady], plant.Indicator(db.readsReady))
	d.lane.Hold(reportedReady, d.mean(reportedReady))
	d.show()
}

func (db *observedDatabase) read(o *kube.Object) {
	status := api.Clusters.View(o).Status
	db.generation = o.Generation
	db.readsReady = !o.Terminating() && status.Conditions.Ready.True && (status.ObservedGeneration == 0 || status.ObservedGeneration == o.Generation)
}

func (d *databaseObserver) follow(db *observedDatabase) {
	d.updateTerms(db)
	d.plot(false)
	d.checkStatus(db)
	d.findings.update(db)
	d.lane.ClusterChanged(db.Key())
}

// updateTerms updates one database's contribution to the signals.
func (d *databaseObserver) updateTerms(db *observedDatabase) {
	v, now := &db.Vitals, d.lane.Kernel.Now()
	terms := [signalCount]float64{
		primaries: float64(v.Primaries), writable: v.Writable, healthy: float64(v.Healthy), drifted: float64(v.Drifted), connections: float64(v.Connections),
		reportedReady: plant.Indicator(db.readsReady),
	}
	for s := range signalCount {
		plant.Shift(&d.sums[s], &db.terms[s], terms[s])
	}
	d.lags.Set(db.place, db.line(v.Lag), now)
	d.usages.Set(db.place, db.line(v.Usage), now)
}

func (db *observedDatabase) line(r record.Ramp) record.Point {
	return record.Point{At: record.Time(db.Vitals.At), Value: r.Value, Slope: r.Slope}
}

func (d *databaseObserver) mean(s plant.Signal) float64 {
	return record.Tidy(d.sums[s] / float64(len(d.each)))
}

// plot adds a point to each signal whose value or slope differs from what its last point predicts.
func (d *databaseObserver) plot(all bool) {
	o, now := d.lane, d.lane.Kernel.Now()
	d.show()
	latest, lagUntil := d.lags.top(now)
	place, usageUntil := d.usages.top(now)
	if until := min(lagUntil, usageUntil); until != d.overtake.Due() {
		d.overtake.First(until, plant.AfterTimeline)
	}
	fullest := d.each[place]
	lines := [signalCount]record.Point{
		primaries: {Value: d.sums[primaries]}, healthy: {Value: d.sums[healthy]}, drifted: {Value: d.sums[drifted]}, connections: {Value: d.sums[connections]},
		writable: {Value: d.mean(writable)}, reportedReady: {Value: d.mean(reportedReady)},
		replicationLag: d.lags.lines[latest], diskUsage: d.usages.lines[place], diskUsed: fullest.line(fullest.Vitals.Used), diskSize: {Value: fullest.Vitals.Size},
	}
	for s := range signalCount {
		value, slope, last := lines[s].Extend(record.Time(now)), lines[s].Slope, o.Last(s)
		predicted := last.Extend(record.Time(now))
		near := math.Abs(value-predicted) <= 2e-6+1e-9*math.Abs(predicted)
		switch {
		case all || !near:
			o.Plot(s, value, slope)
		case math.Abs(slope-last.Slope) > 1e-9*math.Abs(last.Slope):
			o.Bend(s, value, slope)
		}
	}
}

func (d *databaseObserver) checkStatus(db *observedDatabase) {
	o, unmet := d.lane, ""
	if db.readsReady && db.reported < db.generation {
		unmet, _ = pods.WatcherOf(o).UnmetIn(o.Census.Named(db.Key()))
	}
	if p := d.findings.falseReady.Set(o.Census.Named(db.Key()), unmet != ""); p != nil && p.State == "" {
		p.State, p.Opened = unmet, db.edit
	}
	switch now := o.Kernel.Now(); {
	case unmet != "" && db.misleadingSince == sim.Never:
		db.misleadingSince = now
		if len(d.violations) == 0 {
			detail := fmt.Sprintf("the status still said Ready for the old spec, with no observedGeneration, while %s", unmet)
			d.violations = append(d.violations, o.Breach(HonestStatus, detail, db.edit))
		}
	case unmet == "" && db.misleadingSince != sim.Never:
		d.falselyReady, db.misleadingSince = d.falselyReady+now-db.misleadingSince, sim.Never
	}
}

func (d *databaseObserver) finish(*record.Lane) (string, sim.Cause) {
	d.lane.DefaultOutcome = "had no downtime"
	first := map[string]int{} // each invariant's place among the violations
	for _, db := range d.each {
		if now := d.lane.Kernel.Now(); db.misleadingSince < now {
			d.falselyReady += now - db.misleadingSince
		}
		totals, breaches := db.Finish()
		d.totals.Add(totals)
		d.findings.finish(db)
		for _, b := range breaches {
			v := record.Violation{Invariant: b.Invariant, At: record.Time(b.At), Detail: b.Detail, Event: b.Event}
			if i, known := first[b.Invariant]; !known {
				first[b.Invariant], d.violations = len(d.violations), append(d.violations, v)
			} else if v.At < d.violations[i].At {
				d.violations[i] = v
			}
		}
	}
	d.lane.AddViolations(d.violations)
	return "", 0
}
