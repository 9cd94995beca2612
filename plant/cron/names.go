package cron

import "github.com/loopsim/loopsim/sim/record"

// actor is the controller that runs CronJobs.
const actor = "cron controller"

// These are the reasons of the part's events.
const (
	reasonBackedUp record.Reason = "backedUp"
	reasonMissed   record.Reason = "missed" // a backup was due, and none was taken
)
