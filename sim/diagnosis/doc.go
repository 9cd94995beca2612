// Package diagnosis says how a lane went and why, from the facts in its Recording alone.
//
// The parts of the plant publish findings, each with the waits that explain its
// duration, and events, each with its cause. This package ranks the findings,
// follows the causes and adds up the waits. It knows what a reconcile, a cache and
// a call are. It knows no specific part, action, signal or controller type, and it
// only displays text and never parses it. So it explains a user's scenario as well
// as it explains a lesson. If the facts give no cause, it reports none.
//
// Start with [Of], which returns all that a viewer says about a lane.
//
//	rank.go       the one table that orders findings; the verdict
//	summary.go    a lane's sentence
//	waits.go      why a finding lasted
//	mistake.go    what misled the reconcile that did harm
//	averted.go    what went wrong but did no harm
//	explain.go    the answers of `why`, with chain.go and sentence.go
//	blame.go      the timeline entries and the options that are worth a rerun
//	questions.go  answers about one event, time or object; directcauses.go finds what led directly to an event
//	moments.go    the instants that are worth stopping at; stops.go merges those of several lanes
//	verdict.go    the points at which the verdict gets worse
//	alerts.go     why an alert fired, or did not
//
// This package is not a stable API.
package diagnosis
