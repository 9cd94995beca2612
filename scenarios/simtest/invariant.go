package simtest

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/sim/decl"
)

// Invariant is something that must hold of the true objects, whatever any cache has.
type Invariant struct {
	Name string
	// Check returns an error that says what is wrong. It must not block.
	Check func(context.Context, client.Reader) error
}

// The built-in invariants, which [Scenario.Skip] can name.
const (
	// Converges is that the objects end as they do in a run with no faults, and that no key's
	// last reconcile has failed, unless with a terminal error, or is still running after two minutes.
	// Skipping it skips the next five too, since no run is then made to compare with.
	Converges = "converges"
	// KeepsClaims is that a StatefulSet's claims end as they do in a run with no faults, and that no
	// claim which such a run keeps is deleted. One that is made again has lost its data.
	KeepsClaims = "keeps-claims"
	// KeepsObjects is that no other object which such a run keeps is deleted, unless it is a Pod.
	KeepsObjects = "keeps-objects"
	// ReloadsConfig is that no Pod is left on an old version of its ConfigMap or Secret, if such a run restarts it.
	ReloadsConfig = "reloads-config"
	// CopiesMatch is that random values which are equal in every such run, like one password in two Secrets, are equal.
	CopiesMatch = "copies-match"
	// Recovers takes the place of the comparisons above when a Pod or a Node has failed. It is that all
	// with which such a run ends is there and ready.
	Recovers = "recovers"
	// GoesQuiet is that nothing but a Lease or a timestamp changes in a trial's last two minutes.
	GoesQuiet = "goes-quiet"
	// Idempotent is that reconciling every key once more then changes nothing.
	Idempotent = "idempotent"
	// NoLeakedGoroutine is that all have ended within ten minutes of the manager's context.
	NoLeakedGoroutine = "no-leaked-goroutine"
)

// What else a [Failure] can be of. None of these can be skipped.
const (
	// NoPanic is broken by a panic, even one that controller-runtime would recover from.
	NoPanic = "no-panic"
	// NotStuck is broken by a goroutine that keeps virtual time from moving, such as by real I/O.
	NotStuck = "not-stuck"
	// Supported is broken by a call that the simulator cannot answer, even if its error is ignored,
	// and by an attempt to reach a real cluster.
	Supported = "supported"
	// Starts is broken by an object that is refused, or by an error from Setup or the manager before any fault.
	Starts = "starts"
	// StepsSucceed is broken by a step that returns an error, or never returns.
	StepsSucceed = "steps-succeed"
)

func (s *Scenario) addInvariants(p *trial.Plan) error {
	skippable := slices.Concat(state.Checks, []string{GoesQuiet, Idempotent, NoLeakedGoroutine})
	if s.Database != nil {
		skippable = append(skippable, OnePrimary, NoLostWrites, DiskNotFull, Available)
	}
	for _, name := range s.Skip {
		if !slices.Contains(skippable, name) {
			return fmt.Errorf("%q in Skip is not an invariant that can be skipped: use %s", name, decl.Or(skippable))
		}
	}
	taken := slices.Concat(skippable, []string{NoPanic, NotStuck, Supported, Starts, StepsSucceed, ""})
	for i, inv := range slices.Concat(s.Always, s.Finally) {
		if inv.Check == nil || slices.Contains(taken, inv.Name) {
			return fmt.Errorf("the invariant %q needs a Check, and a unique Name", inv.Name)
		}
		taken = append(taken, inv.Name)
		if i < len(s.Always) {
			p.Always = append(p.Always, trial.Invariant(inv))
		} else {
			p.Finally = append(p.Finally, trial.Invariant(inv))
		}
	}
	return nil
}
