// Package cron is Kubernetes' CronJob controller, for jobs that take a backup.
// A run takes no time, and makes no Job or Pod.
//
// This package is not a stable API.
package cron

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Controller runs every CronJob.
type Controller struct {
	// Ran is called for each backup, with its cluster.
	Ran func(cluster kube.Key)

	server *kube.Server
	timers map[kube.UID]*sim.Timer
}

// Start runs the controller, and gives each backup schedule the CronJob that an
// operator would have made for it.
func Start(server *kube.Server) *Controller {
	c := &Controller{Ran: func(kube.Key) {}, server: server, timers: map[kube.UID]*sim.Timer{}}
	server.Watch(api.CronJobs.Kind, c.changed)
	for _, o := range server.Append(nil, api.Backups.Kind, kube.Selector{}) {
		server.Seed(api.CronJobs.Object(api.BackupJob(api.Backups.View(o))))
	}
	return c
}

// Next returns the first run of a schedule after a time.
func Next(schedule string, after sim.Time) sim.Time {
	interval := api.Interval(schedule)
	if interval == 0 {
		return sim.Never
	}
	return (after/interval + 1) * interval
}

func (c *Controller) changed(e kube.Event) {
	job := api.CronJobs.View(e.Object)
	if e.Type == kube.Added {
		c.timers[job.UID] = c.server.Kernel.NewTimer(func() { c.server.WhenUp(func() { c.run(job.Key) }) })
	}
	if e.Type == kube.Deleted {
		c.timers[job.UID].Stop()
		delete(c.timers, job.UID)
		return
	}
	c.timers[job.UID].At(max(due(job), c.server.Kernel.Now()))
}

// due returns the time of a CronJob's next run, which may be in the past. If a suspension or an outage caused runs
// to be missed, only the last of them is made up.
func due(job api.CronJob) sim.Time {
	if job.Spec.Suspend || job.Terminating() {
		return sim.Never
	}
	return Next(job.Spec.Schedule, max(job.Created, sim.Time(job.Status.LastRun)))
}

func (c *Controller) run(key kube.Key) {
	job, now := api.CronJobs.View(c.server.Get(api.CronJobs.Kind, key)), c.server.Kernel.Now()
	if due(job) > now {
		return
	}
	c.server.Kernel.SetCause(0) // a scheduled run has no cause
	c.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: actor, Kind: api.CronJobs.Name, Name: job.Name, Reason: reasonBackedUp, Text: "takes a backup"})
	c.Ran(api.ClusterOf(&job.Meta))
	job.Status.LastRun = record.Time(now)
	_, _ = c.server.Update(actor, api.CronJobs.Object(job), kube.Status) // the copy is current, so there is no conflict
}
