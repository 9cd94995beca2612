// Package kopf is a scheduled-backup operator in the style of the Python framework
// of that name: it turns each BackupSchedule into a CronJob.
//
//	backup.go     the handler, which is all that the operator's author writes
//	framework.go  when the framework calls it
//	drift.go      two more reasons to call it
//
// This package is not a stable API.
package kopf
