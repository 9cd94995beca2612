// Package diagnosis says how a lane went and why, from the facts in its Recording alone.
//
// The parts of the plant publish findings, with the waits that each one's time went on, and events,
// each with its cause. This package ranks the findings, follows the causes and adds up the waits. It
// knows what a reconcile, a cache and a call are. It knows no part, action, signal or controller
// type, and it never reads wording except to show it, so it says of any scenario what it says of a
// lesson. Where the facts give no cause, it gives none.
//
// Start with [Of], which returns all that a viewer says about a lane.
//
//	rank.go       the one table that orders findings; the verdict
//	summary.go    a lane's sentence
//	waits.go      why a finding lasted
//	mistake.go    what misled the reconcile that did harm
//	averted.go    what went wrong, and did none
//	explain.go    the answers of `why`, with chain.go and sentence.go
//	blame.go      the timeline entries and the options that are worth a rerun
//	questions.go  those about one event, time or object
//	directcauses.go what led directly to an event
//	moments.go    the instants that are worth stopping at; stops.go merges those of several lanes
//	setbacks.go   the points from which the verdict can be no better
//	alerts.go     why an alert fired, or did not
//
// This package is not a stable API.
package diagnosis
