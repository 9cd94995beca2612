// Package kopf is a scheduled-backup operator in the style of the Python framework
// of that name: it turns each BackupSchedule into a CronJob.
//
//	backup.go     the handler, which is all that the operator's author writes
//	framework.go  when the framework calls it
//	drift.go      two more reasons to call it
//
// # Behaviour
//
// The key cluster.backup makes the plant a database, whose operator keeps the BackupSchedule. Backups are due at the
// multiples of the interval. One is missed if the cluster's spec called for it and none was taken then.
//
// The last-handled annotation decides which handler is called:
//
//   - If it is missing, create is called.
//   - If it differs from the spec, update is called, once for all the edits that were made while the operator was down.
//   - If it matches, and the object is new to this process, resume is called.
//   - Otherwise none is called, whatever has happened to the CronJob, unless the option timer or watchChildren is set.
//
// A handler that fails is tried again after 60 s. A CronJob that was suspended, or delayed by an outage, makes up for
// its last run.
//
// # Simplifications
//
// A schedule is hourly, daily, weekly or an interval. A backup takes no time, and cannot fail. The time of a retry is
// kept in memory, whereas kopf keeps it in the object.
//
// This package is not a stable API.
package kopf
