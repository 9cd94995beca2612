// Package exercises holds the tasks that a learner solves with a script, and grades them.
//
// Each starts from a script that is right but for one thing. [Exercise.Check] first runs
// scenarios in which that thing matters, at several sizes and times, and whose
// expectations also rule out the cheap ways of meeting an invariant: doing nothing,
// editing the spec, or spending without limit. It then explores, so a script that is
// right only for the faults that it has been shown does not pass.
//
// An exercise is a row of the course and a folder of its name, with task.md,
// starter.star, solution.star, hints.md and its scenarios.
//
// This package is not a stable API.
package exercises
