// Package record is the Recording: all that a run leaves behind, as plain data.
//
// Tables, traces and figures read a Recording and never touch the kernel, so
// they work as well on a file as on a fresh run. A Recording stands alone. It
// holds the scenario, the results, each signal over time, every version of
// every object as JSON, and the events, each with the event that caused it.
//
// The model writes through a [Recorder]. A nil Recorder records nothing, and
// costs one comparison at each place that would have.
//
// The file format is described in docs/formats.md. This package is not a
// stable API.
package record
