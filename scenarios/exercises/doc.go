// Package exercises holds the tasks that a learner solves with a script, and grades them.
//
// Each exercise starts from a script with one new mistake, which does not contain the solution
// of an earlier exercise. [Exercise.Check] first runs scenarios in which that mistake matters,
// at several sizes and times. Their expectations also rule out trivial ways to satisfy an
// invariant: doing nothing, editing the spec, or using unlimited resources. Check then searches
// for faults, so a script that handles only the faults in those scenarios does not pass.
//
// An exercise is a row of the course and a folder of its name, with task.md,
// starter.star, solution.star, hints.md and its scenarios.
//
// This package is not a stable API.
package exercises
