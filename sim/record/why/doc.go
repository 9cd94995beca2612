// Package why explains a run in plain words, from its Recording alone.
//
// It starts from the gaps between a signal and its setpoint, and follows the
// causes of the events that opened and closed them. It explains what did not
// happen too, by finding the event that was lost, or the wait that was too
// long. For a database it starts from the gravest harm, and tells the incident
// in order. It knows no lesson and no controller type, so it says the same of a
// user's scenario as of ours. For a Go test's trial it starts from the violation,
// and goes back through the passes and their stale reads to the faults.
//
// # Where to start
//
// [Summarize], in summary.go, gives a lane's one sentence: its outcome and the
// cause. [Lane], in explain.go, gives the [Explanation] behind that sentence, and
// the other functions there answer for an event, a time or an object. Both make
// a story, which is a lane with its signals at hand, and then ask in the same
// order what it is about. A new sort of story is a case in each, so that the
// sentence and the explanation agree.
//
// # The files
//
// What every story uses:
//
//	story.go, events.go       a lane and its gaps; finding events in it
//	chain.go, tell.go         from an event back through its causes; a sentence for each
//	explanation.go, words.go  links; phrases
//	bounds.go, alerts.go      a scenario's own invariants and alerts, told beside any story
//
// A count of Pods, which is the story to read first:
//
//	absence.go, stuck.go  a gap that never closed: the explanation, and the sentence
//	recovery.go           one that closed, and what kept it open
//	misstep.go            a write that led away from the setpoint
//	obstacle.go           news that did not arrive
//	restraint.go          work that was rightly not done twice
//	health.go             Pods that exist, and do not serve
//	copies.go             elections, pauses and rate limits
//
// A database:
//
//	database.go           the sentence
//	incident.go           the explanation, forward in time
//	harm.go               why each invariant broke
//	outage.go             why no client could commit
//	hindrance.go          what clients waited for
//	replaypause.go        standbys that stopped replaying
//
// The others:
//
//	regulation.go, answers.go  a linear plant
//	scaling.go, sizing.go      an autoscaler: the explanation, and the sentence
//	cloud.go                   the cloud, with the other cloud*.go
//	episode.go                 a loop above the Pods': rollout.go, surge.go, git.go, children.go
//	fleet.go                   many clusters
//	volume.go                  claims deleted by a pass that went back in time
//	pattern.go                 conflicts and finalizers, with deletion.go and unrest.go
//	trial.go, trail.go         a Go test's trial, and its chain of causes
//
// This package is not a stable API.
package why
