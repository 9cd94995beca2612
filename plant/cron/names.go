package cron

import "github.com/loopsim/loopsim/sim/record"

// actor is the controller that runs CronJobs.
const actor = "cron controller"

// What its events in the plant are.
const (
	reasonBackedUp record.Reason = "backedUp"
	reasonMissed   record.Reason = "missed" // a backup was due, and none was taken
)
