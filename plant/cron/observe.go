package cron

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "backups", Summed: true, Whole: true, Headline: true, Doc: "The backups that were taken."},
		func(b *backups, _ *manager.Group) float64 { return float64(b.taken) }),
	plant.MetricOf(decl.Metric{Name: "missedBackups", Summed: true, Whole: true, Headline: true, Doc: "The number of backups that a cluster's spec required, and that were not taken."},
		func(b *backups, _ *manager.Group) float64 { return float64(b.missed) }),
}

// backups compares the backups that are taken with the schedule in each cluster's spec.
type backups struct {
	lane          *plant.Observer
	server        *kube.Server
	byCluster     map[kube.Key]*clusterBackups
	taken, missed int
	// unscheduled counts the clusters whose CronJob does not match their spec.
	unscheduled int
	// ageTimer updates backupAge once per instant, however many backups a fleet takes in that instant.
	ageTimer *sim.Timer
	oldest   sim.Time
	finding  plant.Condition
}

type clusterBackups struct {
	// pastProblem is the same text as problem, in the past tense.
	pastProblem string
	cluster     kube.Key
	schedule    string
	due         *sim.Timer
	last        sim.Time
	// problem describes how the cluster's CronJob differs from the spec. cause is the event that made it differ.
	problem string
	cause   sim.Cause
	missed  *record.Episode
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	b := &backups{lane: o, server: server, byCluster: map[kube.Key]*clusterBackups{}}
	b.startFindings()
	b.ageTimer = o.Kernel.NewTimer(b.plotAge)
	o.Plot(backupAge, 0, 1)
	o.FollowKind(api.Clusters.Kind, b.clusterChanged)
	o.FollowKind(api.CronJobs.Kind, func(e kube.Event) { b.check(b.byCluster[api.ClusterOf(&e.Object.Meta)]) })
	plant.Model[*Controller](p).Ran = func(cluster kube.Key) {
		if c := b.byCluster[cluster]; c != nil {
			b.taken, c.last = b.taken+1, o.Kernel.Now()
			b.ageTimer.After(0)
		}
	}
	b.plotAge()
	b.showStatus(nil)
	o.Routine, o.Finish = isScheduledWork, b.finish
	return b
}

func (b *backups) clusterChanged(e kube.Event) {
	cluster, k := api.Clusters.View(e.Object), b.lane.Kernel
	c := b.byCluster[cluster.Key]
	if c == nil {
		c = &clusterBackups{cluster: cluster.Key}
		c.due = k.NewTimer(func() { k.After(0, func() { b.checkBackupTaken(c) }) }) // after the CronJob's own timer
		b.byCluster[c.cluster] = c
	}
	if e.Type == kube.Deleted || cluster.Terminating() {
		cluster.Spec.Backup = ""
	}
	if cluster.Spec.Backup == c.schedule {
		return
	}
	if c.schedule == "" {
		c.last = k.Now()
	}
	c.schedule = cluster.Spec.Backup
	c.due.At(Next(c.schedule, k.Now()))
	if e.At != plant.BeforeTime {
		b.check(c)
		b.ageTimer.After(0)
	}
}

func (b *backups) checkBackupTaken(c *clusterBackups) {
	k := b.lane.Kernel
	c.due.At(Next(c.schedule, k.Now()))
	if c.last == k.Now() || c.schedule == "" {
		return
	}
	b.missed++
	why := c.problem
	k.SetCause(c.cause)
	if b.server.Down() && why == "" {
		why = "the API server was down"
		k.SetCause(b.server.OutageCause())
	}
	missed := b.lane.Recorder.Emit(record.Event{Type: record.Plant, Notable: true, Actor: record.World, Kind: api.Clusters.Name, Name: c.cluster.Name, Reason: reasonMissed, Text: "misses a backup, because " + why})
	b.reportMissed(c, cmp.Or(c.pastProblem, why), missed)
}

// plotAge plots backupAge, for the cluster that has gone longest without a backup.
func (b *backups) plotAge() {
	oldest := sim.Never
	for _, c := range b.byCluster {
		if c.schedule != "" {
			oldest = min(oldest, c.last)
		}
	}
	switch oldest {
	case b.oldest:
	case sim.Never:
		b.lane.Plot(backupAge, 0, 0)
	default:
		b.lane.Plot(backupAge, (b.lane.Kernel.Now() - oldest).Seconds(), 1)
	}
	b.oldest = oldest
}

func (b *backups) check(c *clusterBackups) {
	was, job := c.problem, api.CronJobs.View(b.server.Get(api.CronJobs.Kind, api.BackupJob(api.Backup(api.Cluster{Meta: kube.Meta{Key: c.cluster}})).Key))
	switch {
	case c.schedule == "" || job.Spec == api.CronJobSpec{Schedule: c.schedule}:
		c.problem, c.pastProblem = "", ""
	case job.UID == 0:
		c.problem, c.pastProblem = "its CronJob is missing", "the CronJob was missing"
	case job.Spec.Suspend:
		c.problem, c.pastProblem = "its CronJob is suspended", "the CronJob was suspended"
	default:
		c.problem = fmt.Sprintf("its CronJob's schedule is %s, not %s", job.Spec.Schedule, c.schedule)
		c.pastProblem = "the CronJob had the wrong schedule"
	}
	switch {
	case was == "" && c.problem != "":
		b.unscheduled, c.cause = b.unscheduled+1, b.lane.Kernel.Cause()
	case was != "" && c.problem == "":
		b.unscheduled--
	}
	if b.lane.IsManaged(api.CronPart) {
		b.finding.Set(b.lane.Census.Named(c.cluster), c.problem != "").SetState(c.problem).NoteWrite()
	}
	b.showStatus(c)
}

func (b *backups) showStatus(c *clusterBackups) {
	switch recorder := b.lane.Recorder; {
	case !recorder.KeepsStatus():
	case b.unscheduled == 0:
		recorder.SetStatus("backups", "as scheduled", false)
	case len(b.byCluster) == 1:
		recorder.SetStatus("backups", c.problem, true)
	default:
		recorder.SetStatus("backups", fmt.Sprintf("%d of %d clusters have no CronJob", b.unscheduled, len(b.byCluster)), true)
	}
}

func (b *backups) finish(*record.Lane) (string, sim.Cause) {
	for _, t := range b.lane.Census.Tallies {
		if c := b.byCluster[t.Cluster]; c != nil && c.problem != "" {
			return t.Cluster.Name + " is not backed up on schedule: " + c.problem, c.cause
		}
	}
	return "", 0
}

// isScheduledWork reports whether an event is the status update of a CronJob that has run.
func isScheduledWork(e kube.Event) bool {
	return e.Object.Kind == api.CronJobs.Kind && e.Type == kube.Modified && !e.Old.Body.SameStatus(e.Object.Body)
}
