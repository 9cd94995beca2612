package simtest

import (
	"reflect"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

const defaultLatency = 5 * time.Millisecond

// experiment is a scenario that has been checked and read.
type experiment struct {
	plan     *trial.Plan
	harness  spec.Harness
	settle   time.Duration
	parallel bool
	calmRuns
}

// ownTrial returns the trial with the scenario's own faults. It takes all its time, so that whatever a slow timer does is seen.
func (e *experiment) ownTrial() *trial.Trial {
	return &trial.Trial{Plan: e.plan, Harness: e.harness, Reference: e.reference.Load(), NotBefore: sim.Never, Until: e.harness.Duration + e.settle}
}

// calm returns one with no faults, and caches that do not lag.
func (e *experiment) calm() *trial.Trial {
	t := e.ownTrial()
	t.Timeline, t.API = nil, kube.Config{Latency: sim.Fixed(defaultLatency)}
	return t
}

func (e *experiment) isCalm() bool {
	return len(e.harness.Timeline) == 0 && reflect.DeepEqual(e.harness.API, e.calm().API)
}

// run plays the scenario with its own faults. If it fails, shrink says whether to remove those that it does not need.
func (e *experiment) run(shrink bool) *Result {
	if !e.isCalm() {
		if failed := e.learnReference(); failed != nil {
			return failed
		}
	}
	f := finding{trial: e.ownTrial(), number: 1, minimal: shrink}
	f.verdict = e.try(f.trial)
	if shrink {
		f.removeNeedlessFaults()
	}
	return e.result(f)
}

// finding is a trial and what became of it.
type finding struct {
	trial   *trial.Trial
	verdict *trial.Verdict
	// added are the last entries of its timeline, which a search has added.
	added []spec.Timed
	// invariant is the one that it is reported for, or "" for the first that is broken.
	invariant string
	number    int
	minimal   bool
}

func (f *finding) violation(v *trial.Verdict) *record.Violation {
	if i := slices.IndexFunc(v.Violations, func(b record.Violation) bool { return f.invariant == "" || b.Invariant == f.invariant }); i >= 0 {
		return &v.Violations[i]
	}
	return nil
}

// removeNeedlessFaults removes each of the scenario's own faults that a failure does not need.
func (f *finding) removeNeedlessFaults() {
	broken := f.violation(f.verdict)
	if broken == nil {
		return
	}
	f.invariant = broken.Invariant
	if f.verdict.Server == nil { // each try would cost real time, or might reach a real cluster
		f.minimal = len(f.trial.Timeline) == 0
		return
	}
	for i := len(f.trial.Timeline) - len(f.added) - 1; i >= 0; i-- {
		fewer := *f.trial
		fewer.Timeline = slices.Delete(slices.Clone(fewer.Timeline), i, i+1)
		v := fewer.Run()
		if v.TriedRealCluster() { // that matters more than the failure being shrunk
			*f = finding{trial: &fewer, verdict: v, added: f.added, number: f.number}
			return
		}
		if f.violation(v) != nil {
			f.trial, f.verdict, i = &fewer, v, len(fewer.Timeline)-len(f.added) // without it, another may be needless too
		}
	}
}

// trialWith returns the trial with some more faults. It takes all its time too: the timers of a
// real controller belong to the Go runtime, so there is no telling whether one is pending.
func (e *experiment) trialWith(faults explore.Schedule, actions *explore.ActionCache) (*trial.Trial, []spec.Timed) {
	t, added := e.ownTrial(), make([]spec.Timed, len(faults))
	t.Timeline = slices.Clip(t.Timeline)
	for i := range faults {
		added[i] = actions.Timed(&faults[i])
		t.Timeline = append(t.Timeline, added[i].Entry())
	}
	if len(faults) > 0 {
		t.Duration = max(t.Duration, faults.Healed(t.Duration))
		t.Until = t.Duration + e.settle
	}
	return t, added
}
