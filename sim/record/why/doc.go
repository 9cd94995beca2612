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
// This package is not a stable API.
package why
