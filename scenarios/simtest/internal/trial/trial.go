package trial

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Plan is what all the trials of a test share.
type Plan struct {
	Name  string
	Kinds *apiserver.Registry
	// Deployments has the scenario's own manager first.
	Deployments []process.Deployment
	// Policy may be nil. It also notes the rules that the trials use.
	Policy   *rbac.Policy
	Webhooks []webhooks.Webhook
	Programs []Program
	// Database may be nil.
	Database *Database
	Objects  []client.Object
	// Steps are in order of time.
	Steps           []Step
	Always, Finally []Invariant
	// Skip names the built-in invariants that are not checked.
	Skip []string
	state.Allowances
	// EndsWithSteps ends a trial as soon as its last step has ended.
	EndsWithSteps bool
	// Before is called before each trial. It may be nil.
	Before func()
	// Quiet is how long nothing must change before the world counts as settled.
	Quiet time.Duration
	// Patience is how much real time may pass before a trial counts as stuck.
	Patience time.Duration

	// usesDNS is set once a trial has looked a name up.
	usesDNS atomic.Bool
}

// ProcessNames returns the name of each copy of each deployment.
func (p *Plan) ProcessNames() (names []string) {
	for i := range p.Deployments {
		names = append(names, p.Deployments[i].Names()...)
	}
	return names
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

// OnlyReordered reports whether the trial's timeline changes the order, and does nothing else.
func (t *Trial) OnlyReordered() bool {
	isFault := func(e spec.Entry) bool { return e.Action != nil && e.ActionName != explore.Order.Action() }
	return len(t.Timeline) > 0 && !slices.ContainsFunc(t.Timeline, isFault)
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
	// State is nil if Server is.
	State *state.State
	// Mismatches are the ways in which the trial ended unlike its reference.
	Mismatches []state.Mismatch
	// Hiding are the rules that would hide the changes for which goes-quiet or idempotent is broken.
	Hiding state.Rules
	// StandingError is the last error of a reconciler that did not recover, or "".
	StandingError string
	// Advice says what to do about that, or is "".
	Advice string
	// LostWrites and Downtime are the database's, if there is one.
	LostWrites int
	Downtime   time.Duration
	// Warnings are about what the trial did, and are no failure.
	Warnings []string

	signals *signals
}

// TriedRealCluster reports whether the trial was abandoned because it tried to reach a real cluster.
func (v *Verdict) TriedRealCluster() bool {
	return v.Server == nil && v.Violations[0].Invariant == Supported
}

// Differs reports whether the trial's first violation is a mismatch with its reference.
func (v *Verdict) Differs() bool {
	return slices.ContainsFunc(v.Mismatches, func(m state.Mismatch) bool { return m.Text == v.Violations[0].Detail })
}

// Used returns the kinds that the trial has.
func (v *Verdict) Used() []*apiserver.Kind {
	if v.Server == nil {
		return nil
	}
	return v.Server.Used()
}

// dns is held by each trial that is known to look names up. Package net lets lookups of one name share an answer,
// and passing that from one bubble to another would end the process.
var dns sync.Mutex

// Run runs the trial. It must not be called within a synctest bubble.
func (t *Trial) Run() *Verdict {
	restore, err := guard.HideCluster()
	if err != nil {
		return t.abandoned(Supported, err.Error(), 0, nil)
	}
	defer restore()
	guard.PrepareResolver()
	if t.usesDNS.Load() {
		dns.Lock()
		defer dns.Unlock()
	}
	v, g, reached := new(Verdict), new(guard.Guard), new(progress)
	trouble := gate.Run(t.Patience, func(b *gate.Bubble) { newWorld(t, v, b, g, reached).run() })
	stuck := trouble != nil && trouble.Stuck
	if !stuck { // the goroutines of a stuck trial may still run
		g.Leave()
	}
	if g.UsedDNS() {
		t.usesDNS.Store(true)
	}
	if name := g.LookedUp(); name != "" && !stuck {
		v.Warnings = append(v.Warnings, fmt.Sprintf("the DNS name %s was looked up, and does not exist in a trial", v.Server.Mask.Text(name)))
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
	return v
}
