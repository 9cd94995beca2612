package observe

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// watcher follows one of a plant's optional parts.
type watcher interface {
	// finish ends the run, before anything is measured. It says how the part is not
	// as it should be by then, with the event to blame, or returns "".
	finish() (unmet string, cause sim.Cause)
}

// watchers start those of each part, and plot its signals at time zero.
var watchers = []struct {
	part  api.Parts
	duty  Duty
	watch func(*Observer, *kube.Server, *plant.Plant) watcher
}{
	{api.Processes, "", watchProcesses},
	{api.Finalizers, "", watchFinalizers},
	{api.Reports, Status, watchReports},
	{api.InCloud, Cloud, watchCloud},
	{api.Fleet, "", watchEffort},
	{api.Fleet, "", watchConvergence},
	{api.Rollouts, "", watchRollouts},
	{api.Git, Sync, watchGit},
	{api.Cron, Backups, watchBackups},
	{api.Access, Access, watchAccess},
}

// watcherOf returns the lane's watcher of some type, or nil.
func watcherOf[W watcher](o *Observer) (none W) {
	for _, w := range o.watchers {
		if found, ok := w.(W); ok {
			return found
		}
	}
	return none
}

// ofPart declares a metric of a part, which its watcher has.
func ofPart[W watcher](part api.Parts, m decl.Metric, of func(W, *manager.Group) float64) Outcome {
	return Outcome{m, plant.Shape{Parts: part}, func(o *Observer, g *manager.Group) float64 { return of(watcherOf[W](o), g) }}
}

// violate notes that an invariant is broken now, unless it has been before.
func (o *Observer) violate(invariant, detail string, cause sim.Cause) {
	if !o.violated(invariant) {
		o.violations = append(o.violations, o.breach(invariant, detail, cause))
	}
}

func (o *Observer) violated(invariant string) bool {
	return slices.ContainsFunc(o.violations, func(v record.Violation) bool { return v.Invariant == invariant })
}

func orNone(text string) string { return cmp.Or(text, "none") }

// stopwatch adds up the time for which something holds.
type stopwatch struct {
	running      bool
	since, total sim.Time
}

func (s *stopwatch) set(now sim.Time, running bool) {
	if s.running {
		s.total += now - s.since
	}
	s.running, s.since = running, now
}
