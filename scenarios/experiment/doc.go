// Package experiment holds what a user changes in a scenario while looking at its run: settings, and actions
// injected at some time. The stepper and the live page both use it.
//
// An [Experiment] is only the list of changes, and has a short text form for a URL. A [Base] is the scenario that
// they are made to. Applying one to the other gives a [Trial], which can be run, or saved as a scenario file that
// gives the same run. Nothing here reads a file, so an experiment can come from a stranger's link.
//
// This package is not a stable API.
package experiment
