// Package kopf is a scheduled-backup operator in the style of the Python framework
// of that name: it turns each BackupSchedule into a CronJob.
//
//	backup.go     the handler, which is all that the operator's author writes
//	framework.go  when the framework calls it
//	drift.go      two more reasons to call it
//
// # A backup operator in kopf's style
//
// cluster.backup makes the plant a database, whose operator keeps a BackupSchedule. kopf makes a CronJob of that.
// Backups fall on the multiples of the interval, and one is missed if the cluster's spec called for it and none was
// taken then.
//
// The last-handled annotation:
//   - Is missing: create.
//   - Differs from the spec: update. Edits made while the operator was down come to one.
//   - Matches, and the object is new to this process: resume.
//   - Matches otherwise: none, whatever has become of the CronJob, unless there is a timer or watchChildren.
//
// A handler that fails is tried again after 60 s. A CronJob that was suspended, or held up by an outage, makes up for
// its last run.
//
// Simplified: a schedule is hourly, daily, weekly or an interval. A backup takes no time, and cannot fail. The time of
// a retry is in memory, where kopf keeps it in the object.
//
// This package is not a stable API.
package kopf
