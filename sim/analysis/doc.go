// Package analysis turns a signal into the numbers of a step response:
// overshoot, rise time, settling time and the rest.
//
// The definitions are those of python-control's step_info, with thresholds
// measured from the signal's starting value and not from zero. A signal holds
// each value until the next; nothing is interpolated between them.
//
// A [Tracker] is told of each change as it happens and keeps no history, so a
// month of a count costs as much memory as a minute of it.
//
// This package is not a stable API.
package analysis
