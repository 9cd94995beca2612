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
	plant.MetricOf(decl.Metric{Name: "backups", Whole: true, Headline: true, Doc: "The backups that were taken."},
		func(b *backups, _ *manager.Group) float64 { return float64(b.taken) }),
	plant.MetricOf(decl.Metric{Name: "missedBackups", Whole: true, Headline: true, Doc: "The times that a cluster's spec called for a backup, and none was taken."},
		func(b *backups, _ *manager.Group) float64 { return float64(b.missed) }),
}

// backups compares the backups that are taken with the schedule in each cluster's spec.
type backups struct {
	lane          *plant.Observer
	server        *kube.Server
	byCluster     map[kube.Key]*calendar
	taken, missed int
	// unscheduled counts the clusters whose CronJob does not match their spec.
	unscheduled int
	// ageing updates backupAge once per instant, however many backups a fleet takes in that instant.
	ageing  *sim.Timer
	oldest  sim.Time
	finding plant.Condition
}

type calendar struct {
	// wasTrouble is trouble in the past tense.
	wasTrouble string
	cluster    kube.Key
	schedule   string
	due        *sim.Timer
	last       sim.Time
	// trouble describes how the cluster's CronJob differs from the spec. cause is the event that made it differ.
	trouble string
	cause   sim.Cause
	missed  *record.Episode
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	b := &backups{lane: o, server: server, byCluster: map[kube.Key]*calendar{}}
	b.startFindings()
	b.ageing = o.Kernel.NewTimer(b.age)
	o.Plot(backupAge, 0, 1)
	o.FollowKind(api.Clusters.Kind, b.clusterChanged)
	o.FollowKind(api.CronJobs.Kind, func(e kube.Event) { b.check(b.byCluster[api.ClusterOf(&e.Object.Meta)]) })
	plant.Model[*Controller](p).Ran = func(cluster kube.Key) {
		if c := b.byCluster[cluster]; c != nil {
			b.taken, c.last = b.taken+1, o.Kernel.Now()
			b.ageing.After(0)
		}
	}
	b.age()
	b.stand(nil)
	o.Routine, o.Finish = isScheduledWork, b.finish
	return b
}

func (b *backups) clusterChanged(e kube.Event) {
	cluster, k := api.Clusters.View(e.Object), b.lane.Kernel
	c := b.byCluster[cluster.Key]
	if c == nil {
		c = &calendar{cluster: cluster.Key}
		c.due = k.NewTimer(func() { k.After(0, func() { b.fallDue(c) }) }) // after the CronJob's own timer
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
		b.ageing.After(0)
	}
}

func (b *backups) fallDue(c *calendar) {
	k := b.lane.Kernel
	c.due.At(Next(c.schedule, k.Now()))
	if c.last == k.Now() || c.schedule == "" {
		return
	}
	b.missed++
	why := c.trouble
	k.SetCause(c.cause)
	if b.server.Down() && why == "" {
		why = "the API server was down"
		k.SetCause(b.server.OutageCause())
	}
	missed := b.lane.Recorder.Emit(record.Event{Type: record.Plant, Notable: true, Actor: record.World, Kind: api.Clusters.Name, Name: c.cluster.Name, Reason: reasonMissed, Text: "misses a backup, as " + why})
	b.reportMissed(c, cmp.Or(c.wasTrouble, why), missed)
}

// age plots backupAge, for the cluster that has gone longest without a backup.
func (b *backups) age() {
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

func (b *backups) check(c *calendar) {
	was, job := c.trouble, api.CronJobs.View(b.server.Get(api.CronJobs.Kind, api.BackupJob(api.Backup(api.Cluster{Meta: kube.Meta{Key: c.cluster}})).Key))
	switch {
	case c.schedule == "" || job.Spec == api.CronJobSpec{Schedule: c.schedule}:
		c.trouble, c.wasTrouble = "", ""
	case job.UID == 0:
		c.trouble, c.wasTrouble = "it has no CronJob", "it had no CronJob"
	case job.Spec.Suspend:
		c.trouble, c.wasTrouble = "its CronJob is suspended", "its CronJob was suspended"
	default:
		c.trouble = fmt.Sprintf("its CronJob's schedule is %s, not %s", job.Spec.Schedule, c.schedule)
		c.wasTrouble = "its CronJob had another schedule"
	}
	switch {
	case was == "" && c.trouble != "":
		b.unscheduled, c.cause = b.unscheduled+1, b.lane.Kernel.Cause()
	case was != "" && c.trouble == "":
		b.unscheduled--
	}
	if b.lane.IsManaged(api.CronPart) {
		b.finding.Set(b.lane.Census.Named(c.cluster), c.trouble != "").Stands(c.trouble).Moved()
	}
	b.stand(c)
}

func (b *backups) stand(c *calendar) {
	switch recorder := b.lane.Recorder; {
	case !recorder.Follows():
	case b.unscheduled == 0:
		recorder.SetStatus("backups", "as scheduled", false)
	case len(b.byCluster) == 1:
		recorder.SetStatus("backups", c.trouble, true)
	default:
		recorder.SetStatus("backups", fmt.Sprintf("%d of %d clusters lack their CronJob", b.unscheduled, len(b.byCluster)), true)
	}
}

func (b *backups) finish(*record.Lane) (string, sim.Cause) {
	for _, t := range b.lane.Census.Tallies {
		if c := b.byCluster[t.Cluster]; c != nil && c.trouble != "" {
			return t.Cluster.Name + " is not backed up as its spec asks: " + c.trouble, c.cause
		}
	}
	return "", 0
}

// isScheduledWork reports whether an event is the status update of a CronJob that has run.
func isScheduledWork(e kube.Event) bool {
	return e.Object.Kind == api.CronJobs.Kind && e.Type == kube.Modified && !e.Old.Body.SameStatus(e.Object.Body)
}
