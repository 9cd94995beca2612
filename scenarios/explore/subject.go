package explore

import (
	"context"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Settle is how long a subject has to converge and go quiet, once its faults are over.
const Settle = 30 * time.Minute

// Quiet is for how long a subject that has converged must have changed nothing, for its
// trial to end before that time is up. Its pending timers must fire first, too.
const Quiet = 2 * time.Minute

// Stopped stands for an invariant in the violation of a trial that could not go on.
const Stopped = "stopped"

// Subject is what is explored.
type Subject struct {
	// Trial runs it under some faults, and keeps up to listen of its writes. It is called
	// from all cores at once, and always gives the same for the same. It may stop when the context ends.
	Trial func(ctx context.Context, faults Schedule, listen int) Outcome
	Seed  uint64
	// Duration is that of its workload. Every fault starts within it.
	Duration time.Duration
	// Moments are the times at which the workload does something.
	Moments []sim.Time
	// Classes are those that its plant can take.
	Classes Classes
	// Favoured, unless empty, are the only classes of every second random schedule, and are tried in several orders.
	Favoured Classes
	// Processes are the controller's, in order, if it has more than one.
	Processes []Process
	// Aims, unless nil, returns the targets of a class of the plant, in place of those that its part draws. It is
	// called after the calm trial, and each target gets a systematic trial.
	Aims func(Class) []*plant.FaultTarget
	// Serial means that two trials cannot run at once.
	Serial bool
	// Shape is that of its plant, or nil for a real reconciler.
	Shape *plant.Shape
}

// Outcome is the result of a trial.
type Outcome struct {
	// Violations are in order of time.
	Violations []record.Violation
	// Firings are parallel to the faults.
	Firings []record.Firing
	lab.CallLog
	// Unfinished means that the context ended first. The violations are those found until then.
	Unfinished bool
}

// overdue reports whether a fault that waited for a call fired after the workload's end.
// The subject then had less than its time to settle, and the trial shows nothing.
func (o *Outcome) overdue(end sim.Time) bool {
	return slices.ContainsFunc(o.Firings, func(f record.Firing) bool { return f.Count > 0 && sim.Time(f.First) > end })
}
