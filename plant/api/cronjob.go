package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Interval returns the time between a schedule's runs, or zero if the schedule is invalid.
// Runs happen at multiples of the interval, as cron jobs follow the clock.
func Interval(schedule string) time.Duration {
	switch strings.TrimPrefix(schedule, "@") {
	case "hourly":
		return time.Hour
	case "daily":
		return 24 * time.Hour
	case "weekly":
		return 7 * 24 * time.Hour
	}
	if d, problem := decl.ParseDuration(schedule); problem == nil && d >= time.Minute {
		return d
	}
	return 0
}

// Schedule declares an option whose value is a schedule.
func Schedule(p *string) decl.Type {
	t := decl.Text(p).Where(func(text string) *decl.Problem {
		if Interval(text) == 0 {
			return &decl.Problem{What: fmt.Sprintf("%q is not a schedule", text), Hint: "write hourly, daily, weekly or an interval of 1m or more"}
		}
		return nil
	})
	t.Name = "schedule"
	return t
}

// CronJobSpec is when a backup is taken.
type CronJobSpec struct {
	Schedule string `json:"schedule"`
	Suspend  bool   `json:"suspend,omitempty"`
}

func (s CronJobSpec) String() string {
	if s.Suspend {
		return "suspended"
	}
	return "schedule " + s.Schedule
}

// CronJobStatus says when a backup was last taken.
type CronJobStatus struct {
	LastRun record.Time `json:"lastScheduleTime,omitempty"`
}

type (
	// CronJob takes a cluster's backups.
	CronJob = kube.Resource[CronJobSpec, CronJobStatus]
)

// CronJobs is the CronJob kind.
var CronJobs = kube.Define("CronJob", kube.Traits[CronJobSpec, CronJobStatus]{
	Aliases: []string{"cj"},
	State:   func(j CronJob) string { return j.Spec.String() },
	Describe: func(before, after CronJob) string {
		if before.Spec != after.Spec {
			return before.Spec.String() + " → " + after.Spec.String()
		}
		return "status says it has run"
	},
})

// BackupJob returns the CronJob that a backup schedule asks for.
func BackupJob(schedule Plain[BackupSpec]) CronJob {
	key := kube.Key{Namespace: schedule.Namespace, Name: schedule.Name + "-cron"}
	return CronJob{Meta: kube.Meta{Key: key, Owners: Backups.Owning(schedule), Labels: schedule.Labels}, Spec: CronJobSpec{Schedule: schedule.Spec.Schedule}}
}

// LastHandled is the annotation in which kopf keeps the spec that its handlers last finished with.
const LastHandled = "kopf.zalando.org/last-handled-configuration"
