// Package analysis turns a signal into the numbers of a step response: overshoot,
// rise time, settling time and the rest.
//
// The definitions are those of python-control's step_info, with thresholds
// measured from the signal's starting value and not from zero. A signal holds each
// value until the next; nothing is interpolated between them.
//
// A [Tracker] receives each change as it happens and keeps no history, so its
// memory does not grow with the length of the run.
//
// This package is not a stable API.
package analysis
