package exercises

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// Explorer searches a lane, as [explore.Lane] does.
type Explorer func(context.Context, *spec.Scenario, *spec.Lane, explore.Options) (*explore.Report, error)

// Grade is the result of checking a script.
type Grade struct {
	// Runs has one recording for each of the exercise's Scenarios, or fewer after an interrupt.
	Runs []*record.Recording
	// Search is the report of the fault search. It is nil unless all the scenarios passed.
	Search *explore.Report
	// Failure is the first failure, or nil.
	Failure *Failure
	// Interrupted means that the check was stopped before the script passed or failed.
	Interrupted bool
}

// Passed reports whether the script passed all the scenarios and the fault search.
func (g *Grade) Passed() bool { return g.Failure == nil && !g.Interrupted }

// Failure is a counter-example: either one of the exercise's scenarios, or a scenario that the
// fault search found.
type Failure struct {
	// Run has the events that explain the failure.
	Run *record.Recording
	// Scenario is the text of a scenario file that reproduces the failure from the script's
	// folder.
	Scenario string
}

// Check grades a script, whose Data must be set. An error means that the script could not be
// run. The grade depends only on the script, not on the number of cores.
func (e *Exercise) Check(ctx context.Context, script spec.Script, search Explorer) (*Grade, error) {
	if script.Data == nil { // nil would make the parser read the file
		script.Data = []byte{}
	}
	if err := spec.CheckScript(script); err != nil {
		return nil, err
	}
	scenarios := make([]*spec.Scenario, len(e.Scenarios))
	for i, name := range e.Scenarios {
		var err error
		scenarios[i], err = e.load(name, script)
		if err != nil {
			return nil, err
		}
	}
	g := new(Grade)
	e.run(ctx, g, scenarios)
	if g.Passed() {
		if err := e.searchFaults(ctx, g, scenarios[slices.Index(e.Scenarios, e.FaultSearch.Scenario)], search); err != nil {
			return nil, err
		}
	}
	if g.Failure != nil {
		g.Failure.Scenario, g.Interrupted = useScriptFile(g.Failure.Scenario, filepath.Base(script.File)), false
	}
	return g, nil
}

// run runs every scenario, even after a failure, so that a teacher can give partial credit.
func (e *Exercise) run(ctx context.Context, g *Grade, scenarios []*spec.Scenario) {
	for i, s := range scenarios {
		g.Interrupted = ctx.Err() != nil
		if g.Interrupted {
			return
		}
		r := lab.Run(s, record.Off)
		g.Runs = append(g.Runs, r)
		if !r.Passed() && g.Failure == nil {
			g.Failure = &Failure{Run: lab.Run(s, record.Brief), Scenario: e.Scenario(e.Scenarios[i])}
		}
	}
}

func (e *Exercise) searchFaults(ctx context.Context, g *Grade, s *spec.Scenario, search Explorer) (err error) {
	classes, err := explore.ParseClasses(e.FaultSearch.Classes)
	if err != nil {
		return err
	}
	g.Search, err = search(ctx, s, &s.Lanes[0], explore.Options{Trials: e.FaultSearch.Trials, Classes: classes, Invariants: e.FaultSearch.Invariants})
	if err != nil {
		return err
	}
	g.Interrupted = g.Search.Ended == explore.Interrupted
	if g.Search.Example != nil {
		g.Failure = &Failure{Run: g.Search.Example.Run, Scenario: g.Search.Example.File}
	}
	return nil
}
