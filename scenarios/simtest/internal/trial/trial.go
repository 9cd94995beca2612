package trial

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Plan is what all the trials of a test share. It never changes.
type Plan struct {
	Name    string
	Kinds   *apiserver.Registry
	Setup   func(manager.Manager) error
	Options manager.Options
	Objects []client.Object
	// Steps are in order of time.
	Steps           []Step
	Always, Finally []Invariant
	// Skip names the built-in invariants that are not checked.
	Skip   []string
	Ignore state.Rules
	// Before is called before each trial. It may be nil.
	Before func()
	// Quiet is how long nothing must change before the world counts as settled.
	Quiet time.Duration
	// Patience is how much real time may pass before a trial counts as stuck.
	Patience time.Duration
}

// Step is something that a person does.
type Step struct {
	At   time.Duration
	Name string
	Do   func(context.Context, client.Client) error
}

// Invariant is a user's invariant.
type Invariant struct {
	Name  string
	Check func(context.Context, client.Reader) error
}

// Trial is one run of a plan.
type Trial struct {
	*Plan
	spec.Harness
	// Reference is the state that the trial must reach, or nil.
	Reference *state.Reference
	// TimeOffset delays the whole trial, and uses up some UIDs and resourceVersions.
	TimeOffset time.Duration
	// The trial runs to Until. From NotBefore on, it ends as soon as it has settled and nothing is wrong.
	NotBefore, Until sim.Time
	// Listen is how many of the controller's writes to log.
	Listen int
	// Source is the trial as a scenario file. The trial is recorded only if Source is set.
	Source string
}

// Verdict is the result of a trial.
type Verdict struct {
	// Lane holds the violations and the firings. The timeline's firings come before those of the steps.
	record.Lane
	lab.CallLog
	Reconciles, Written int
	// Server is as the trial left it, or nil if the trial was abandoned: it is stuck, or it tried to
	// reach a real cluster. Such a trial must not be run again.
	Server *apiserver.Server
	// Stacks are the stack traces of the goroutines that panicked, are stuck, were leaked, or tried to reach a real
	// cluster.
	Stacks []gate.Goroutine
	// Recording is nil unless it was asked for, and the trial ended.
	Recording *record.Recording

	signals *signals
}

// TriedRealCluster reports whether the trial was abandoned because it tried to reach a real cluster.
func (v *Verdict) TriedRealCluster() bool {
	return v.Server == nil && v.Violations[0].Invariant == Supported
}

// Used returns the kinds that the trial has.
func (v *Verdict) Used() []*apiserver.Kind {
	if v.Server == nil {
		return nil
	}
	return v.Server.Used()
}

// Run runs the trial. It must not be called within a synctest bubble.
func (t *Trial) Run() *Verdict {
	restore, err := guard.HideCluster()
	if err != nil {
		return t.abandoned(Supported, err.Error(), 0, nil)
	}
	defer restore()
	v, g, reached := new(Verdict), new(guard.Guard), new(progress)
	trouble := gate.Run(t.Patience, func(b *gate.Bubble) { newWorld(t, v, b, g, reached).run() })
	stuck := trouble != nil && trouble.Stuck
	if !stuck { // the goroutines of a stuck trial may still run
		g.Leave()
	}
	switch refusal := g.Refusal(); {
	case refusal != nil:
		return t.abandoned(Supported, refusal.Error(), refusal.At, []gate.Goroutine{refusal.Goroutine})
	case stuck:
		return t.stuck(trouble.Goroutines, reached)
	case trouble != nil && len(v.Stacks) == 0 && t.checks(NoLeak):
		v.Violations, v.Stacks = append(v.Violations, leak(trouble.Goroutines, v.End)), trouble.Goroutines
	}
	t.maskInvariants(v)
	if t.Source != "" {
		v.Recording = t.describe(v)
	}
	return v
}
