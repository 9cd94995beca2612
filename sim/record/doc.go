// Package record is the Recording: the complete result of a run, as plain data.
//
// Tables, traces and figures read a Recording and never touch the kernel, so
// they work as well on a file as on a fresh run. A Recording stands alone. It
// holds the scenario, the results, each signal over time, every version of
// every object as JSON, and the events, each with the event that caused it.
//
// The model writes through a [Recorder]. A nil Recorder records nothing, and
// costs one comparison at each place that would have.
//
// Read recording.go and event.go first. The rest falls into groups:
//
//	recorder.go                     how a run records; budget.go and prune.go bound its memory
//	file.go, write.go               how it is saved and read; docs/formats.md has the format
//	entity.go, link.go              the things in a lane's world, their relations, and the times to shade
//	belief.go, guide.go             what a controller believed; guide lines, and which signals to show
//	publish.go, processes.go        how a part publishes entities; the entities that every controller has
//	series.go, status.go            a signal over time; the status of a part
//	lookup.go, compare.go           finding things in it; which lanes and metrics matter most
//	describe.go, text.go            an event in a phrase; counts with their nouns
//	time.go, value.go               lengths of time and measurements, and how they are written
//	clock.go, instant.go, ticks.go  instants written and read; round ones for an axis
//	sweep.go, surface.go            the results of many runs
//
// It names no part of the plant, action, signal, kind of object or controller type. Each part
// publishes its facts with their wording, and a test in scenarios holds that boundary.
//
// This package is not a stable API.
package record
