// Package explore searches for a schedule of faults that breaks a controller, and
// shrinks it to the few that matter.
//
// Timing bugs hide at writes: between a write and its event, or between a write and the note that it was made. So
// [Search] first puts faults at the writes of the calm run, which has no added faults. It then draws schedules at
// random, each from a few classes of fault only: with every class in every schedule, the disruptive faults would keep
// the controller from ever reaching the states in which the subtle ones matter.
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
// The scenario's timeline is the workload, with any faults that it has. Its repeats and waves of traffic stop at the
// scenario's duration, and every added fault starts before then. The search has four stages:
//
//  1. Trial 1 is the calm run.
//  2. The next trials have one fault each, as listed below.
//  3. Those faults provoke writes that the calm run lacks. The first 20 such writes of each get a crash, a stall and a
//     lost reply, on top of the first fault.
//  4. Random schedules have one to six faults, most of them near an entry, a write or another fault.
//
// If stage 3 is not over by trial 1,000, it alternates with stage 4. Each shard repeats stages 1 and 2 to plan stage 3.
//
// Stage 2 tries:
//
//   - Sixteen other orders, so that a race is found before a fault can be blamed for it.
//   - A crash, a stall of 30 s and a lost reply at each of the first 200 writes that change something.
//   - At each of the first 20 entries, a break of the watches that hides it, one that hides what follows it, and a
//     later restart that replays it.
//   - After the workload, each class of the plant at a few targets.
//   - A call that takes 10 s at each of the first 40 writes.
//
// A fault in events hits the next one, two or three, or all, of one watched kind or of every kind. A fault in calls
// hits any call, any write, or one sort that the calm run makes, including those to Postgres and the cloud. A stale
// restart goes back to before an entry or a write. A fault in the plant aims at the primary, a replica or a random Pod,
// and a drain has no timeout. Each of a lane's copies or shards crashes, pauses and lags on its own.
//
// # The verdict
//
// Safety invariants are checked throughout, including the scenario's own. Once the workload and the faults are over,
// the lane has 30 minutes to converge and go quiet. A lane that is stopped, by a limit or by an error in its script, is
// a finding too.
//
// A trial can end sooner. When the lane matches its spec, and no object has changed for 2 minutes or two resync
// periods, whichever is longer, the trial waits for every timer that is pending then: a requeue, a resync, a backoff or
// a sleep. It ends if nothing has changed a minute after the last one. The calm trial always runs to the end.
//
// # Shrinking
//
// Shrinking first tries 32 more orders with no fault at all. It then removes faults until each one left is needed, and
// makes times rounder and lengths shorter, for as long as the same invariant breaks. The result is minimal in that
// sense, but a smaller schedule of other faults may exist.
//
// This package is not a stable API.
package explore
