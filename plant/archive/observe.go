package archive

import (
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

const (
	recoveryPoint plant.Signal = iota
	unarchivedWAL
)

var signals = []decl.Signal{
	recoveryPoint: {Name: "recoveryPoint", Heading: "not yet restorable", Summed: true, Unit: "commits", Doc: "The commits that losing the cluster now would lose, because no backup and archived WAL lead to them. With no usable backup, it is all since time 0."},
	unarchivedWAL: {Name: "unarchivedWAL", Heading: "WAL not yet archived", Summed: true, Unit: decl.Bytes, Doc: "The WAL that the primary has written and not archived."},
}

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "recoveryTime", Unit: decl.Seconds, Headline: true, Doc: "The longest time from a request for a restore until clients could commit on the restored data. It is never if one failed or did not end, and 0s if there was none."},
		func(w *watcher, _ *manager.Group) float64 { return w.recoveryTime }),
	plant.MetricOf(decl.Metric{Name: "baseBackups", Summed: true, Whole: true, Doc: "The base backups that were completed."},
		func(w *watcher, _ *manager.Group) (taken float64) {
			for _, db := range w.databases {
				taken += float64(db.Archived().Taken)
			}
			return taken
		}),
}

// watcher observes the archives of the observed databases.
type watcher struct {
	lane             *plant.Observer
	databases        []*database
	byKey            map[kube.Key]*database
	atRisk, waiting  plant.RampSum
	recoveryTime     float64
	exposed, restore plant.Condition
}

// database is the watcher's state for one cluster.
type database struct {
	*postgres.Cluster
	atRisk, waiting record.Point
	// request is the restore that has been asked for and does not serve yet, if its RequestedAt is not zero.
	request api.RestoreSpec
	// refusal is why the controller gave that restore up.
	refusal string
}

func observe(o *plant.Observer) any {
	w := &watcher{lane: o, byKey: map[kube.Key]*database{}, atRisk: plant.RampSum{Lane: o, Signal: recoveryPoint}, waiting: plant.RampSum{Lane: o, Signal: unarchivedWAL}}
	w.startFindings()
	o.Plot(recoveryPoint, 0, 0)
	o.Plot(unarchivedWAL, 0, 0)
	for _, c := range postgres.FleetOf(o.Plant).Clusters {
		if o.Census.Observes(c.Key()) {
			db := &database{Cluster: c}
			w.databases, w.byKey[c.Key()] = append(w.databases, db), db
			c.Follow(func() { w.update(db) })
			w.update(db)
		}
	}
	o.Server.Watch(api.Clusters.Kind, w.clusterChanged)
	o.Behind = func(cluster kube.Key) bool { return w.byKey[cluster].request.RequestedAt != 0 }
	o.Unmet, o.Finish, o.Routine = w.unmet, w.finish, onlyArchiving
	return w
}

func (w *watcher) clusterChanged(e kube.Event) {
	db := w.byKey[e.Object.Key]
	if db == nil {
		return
	}
	before, after := api.Clusters.View(e.Old), api.Clusters.View(e.Object)
	switch {
	case e.Type == kube.Deleted:
		db.request = api.RestoreSpec{}
	case after.Spec.Restore != before.Spec.Restore:
		db.request, db.refusal = after.Spec.Restore, ""
	case after.Status.RestoreEnded == db.request.RequestedAt && !after.Status.Conditions.Restored.True:
		db.refusal = after.Status.Conditions.Restored.Message
	}
	w.updateRestore(db).NoteWrite()
}

// onlyArchiving reports whether an event changes nothing but the Archiving condition, which follows the bucket.
func onlyArchiving(e kube.Event) bool {
	if e.Object.Kind != api.Clusters.Kind || e.Type != kube.Modified || !e.Old.Body.SameSpec(e.Object.Body) {
		return false
	}
	before, after := api.Clusters.View(e.Old).Status, api.Clusters.View(e.Object).Status
	before.Conditions.Archiving = after.Conditions.Archiving
	return before == after
}

func (w *watcher) update(db *database) {
	v := db.Archived()
	w.atRisk.Set(&db.atRisk, v.AtRisk)
	w.waiting.Set(&db.waiting, v.Waiting)
	w.updateExposure(db, &v)
	w.updateRestore(db)
	if w.lane.Recorder.Showing() {
		w.show(&v)
	}
}

func (w *watcher) updateRestore(db *database) *plant.Problem {
	o := w.lane
	if at := db.request.RequestedAt; at != 0 && db.RestoreState(at).Serving {
		w.recoveryTime = max(w.recoveryTime, (o.Kernel.Now() - sim.Time(at)).Seconds())
		db.request = api.RestoreSpec{}
	}
	p := w.restore.Set(o.Census.Named(db.Key()), db.request.RequestedAt != 0)
	o.ClusterChanged(db.Key())
	return p
}

func (w *watcher) unmet() (string, sim.Cause) {
	for _, db := range w.databases {
		if db.request.RequestedAt != 0 {
			failure, cause := db.failure()
			return db.Key().Name + " has not been restored" + plant.Either(failure == "", "", ": "+failure), cause
		}
	}
	return "", 0
}

// failure says why the requested restore will never end, or returns "".
func (db *database) failure() (string, sim.Cause) {
	if s := db.RestoreState(db.request.RequestedAt); s.Failed {
		return "the archive ended before the target, after the restore had erased the data", s.Failure
	}
	return db.refusal, 0
}

func (w *watcher) finish(*record.Lane) (string, sim.Cause) {
	if unmet, _ := w.unmet(); unmet != "" {
		w.recoveryTime = math.Inf(1)
	}
	return "", 0
}

var bucketKind = record.EntityKind{Name: "bucket", Noun: "bucket", Display: record.AsRows, Order: 50, Pulls: true}

func (w *watcher) show(v *postgres.Archived) {
	r, c := w.lane.Recorder, record.Condition{State: "up"}
	if !w.lane.Several {
		c.State = record.Plural(v.Backups, "backup")
	}
	switch fault := plant.Model[*postgres.Bucket](w.lane.Plant).Fault(); {
	case fault != nil && fault.Rate == 0:
		c = record.Condition{State: "down", Phase: record.Halted, Health: record.Critical}
	case fault != nil:
		c = record.Condition{State: "slow: " + decl.FormatRate(fault.Rate), Short: "slow", Health: record.Warning}
	case w.lane.Several:
	case v.BackingUp:
		c.State, c.Short = c.State+", and one running", c.State
	case v.Problem == postgres.ArchiveBroken:
		c = record.Condition{State: "has a gap in its WAL", Short: "has a gap", Health: record.Warning}
	}
	r.Show(&bucketKind, bucketKind.Name, c)
	if w.lane.Several {
		return
	}
	var from []record.LinkEnd
	if v.From != "" {
		from = []record.LinkEnd{{To: postgres.InstanceRef(v.From)}}
		if v.Problem == postgres.ArchiveFailing || v.Problem == postgres.ArchiveBehind {
			from[0].Health = record.Warning
		}
	}
	r.Connect(record.Ref{Kind: bucketKind.Name, Name: bucketKind.Name}, "receives WAL from", from...)
}
