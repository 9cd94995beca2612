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

// Grade is what became of a script.
type Grade struct {
	// Runs are parallel to the exercise's Scenarios, as far as an interrupt let them go.
	Runs []*record.Recording
	// Search is nil unless they all passed.
	Search *explore.Report
	// Failure is the first, or nil.
	Failure *Failure
	// Interrupted means that it has neither passed nor failed.
	Interrupted bool
}

// Passed reports whether it got through all the scenarios and the hunt.
func (g *Grade) Passed() bool { return g.Failure == nil && !g.Interrupted }

// Failure is a counter-example: what the search found, if there was one, and otherwise a scenario as it stands.
type Failure struct {
	// Run has the events that explain it.
	Run *record.Recording
	// Scenario is its file, for the script's folder.
	Scenario string
}

// Check grades a script, whose Data must be given. An error means that it could not be
// run. The grade depends on the script alone, and not on the number of cores.
func (e *Exercise) Check(ctx context.Context, script spec.Script, search Explorer) (*Grade, error) {
	if script.Data == nil { // which would mean reading the file
		script.Data = []byte{}
	}
	if err := spec.CheckScript(script); err != nil {
		return nil, err
	}
	scenarios := make([]*spec.Scenario, len(e.Scenarios))
	for i, name := range e.Scenarios {
		var err error
		if scenarios[i], err = e.load(name, script); err != nil {
			return nil, err
		}
	}
	g := new(Grade)
	e.run(ctx, g, scenarios)
	if g.Passed() {
		if err := e.hunt(ctx, g, scenarios[slices.Index(e.Scenarios, e.FaultSearch.Scenario)], search); err != nil {
			return nil, err
		}
	}
	if g.Failure != nil {
		g.Failure.Scenario, g.Interrupted = relink(g.Failure.Scenario, filepath.Base(script.File)), false
	}
	return g, nil
}

// run goes on after a failure, so that a teacher can give part of the marks.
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

func (e *Exercise) hunt(ctx context.Context, g *Grade, s *spec.Scenario, search Explorer) (err error) {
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
