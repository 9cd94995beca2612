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
// # The search
//
//   - Trial 1 is the calm run.
//   - The next trials have one fault each: - Sixteen other orders, so that a race is found before a fault can take the
//     blame. - A crash, a stall of 30 s and a lost reply at each of the first 200 writes that change something. - At
//     each of the first 20 entries: a break of the watches that hides it, one that hides what follows it, and a later
//     restart that replays it. - After the workload, each class of the plant at a few targets. - A call that takes 10
//     s at each of the first 40 writes.
//   - Each of those provokes writes that the calm run lacks. The first 20 get a crash, a stall and a lost reply, on
//     top of the first fault.
//   - Then come random schedules of one to six faults. Each draws on a random subset of the classes, and most of its
//     faults fall near an entry, a write or another fault.
//
// If step 3 is not over by trial 1,000, it goes on by turns with step 4. A trial depends only on its number, the
// scenario, the seed and --faults. The finding is the lowest trial that fails, so it is the same on any number of
// cores.
//
// # The verdict
//
// Safety invariants are checked throughout, the scenario's own among them. Once the workload and the faults are over,
// the lane has 30 minutes to converge and go quiet. A lane that is stopped, by a limit or by an error in its script,
// is a finding too. --invariant looks for only some: with asynchronous commit, say, any failover may lose writes, and
// that finding would hide the others.
//
// A trial runs until each pending timer has fired once, or the 30 minutes are over. When the lane is on its spec and
// no object has changed for 2 minutes, or two of its resync periods if that is longer, the trial waits for every timer
// that is pending then: a requeue, a resync, a backoff or a sleep. It ends early if nothing has changed a minute after
// the last one. The calm trial always runs to the end.
//
// Shrinking first tries 32 more orders with no fault at all. It then removes faults until each one left is needed, and
// then makes times rounder and lengths shorter, for as long as the same invariant breaks. The result is minimal in
// that sense; a smaller schedule of other faults may exist.
//
// This package is not a stable API.
package explore
