// Package explore searches for a schedule of faults that breaks a controller, and
// shrinks it to the few that matter.
//
// Timing bugs hide at writes: between a write and its event, or between a write and
// the note that it was made. So [Search] first tries other orders of the calm run, a
// crash, a stall, a lost reply and a slow call at each of its writes, and faults that hide or replay
// each change of the workload. It tries the first three again at each write that one of those
// provokes. After that it draws schedules at random, each from a few classes of
// fault only: with every class in every schedule, the disruptive faults would keep the
// controller from ever reaching the states in which the subtle ones matter.
//
// Trial n depends on n, the seed and the subject alone. So the finding is the
// failing trial with the lowest number, on any number of cores, and shards of
// one search need not talk to each other.
//
// The search knows its [Subject] only as a function that runs one trial. [Lane]
// makes one of a scenario's lane, and turns what is found into a scenario.
//
// This package is not a stable API.
package explore
