package explore

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Report is the search of one lane.
type Report struct {
	Scenario, Lane, Type string
	Seed                 uint64
	Shard                lab.Shard
	*Result
	// Example is nil unless there is a finding.
	Example *Example
}

// Lane explores one lane of a scenario. When the context ends, it stops searching and shrinking, and explains what
// it has. When the budget ends, it returns without an explanation too.
func Lane(ctx context.Context, s *spec.Scenario, lane *spec.Lane, o Options) (*Report, error) {
	budget := context.WithoutCancel(ctx)
	if o.Budget > 0 {
		var cancel func()
		budget, cancel = context.WithTimeout(budget, o.Budget)
		defer cancel()
	}
	g, err := newLaneSubject(s, lane)
	if err != nil {
		return nil, err
	}
	r := &Report{Scenario: s.Name, Lane: lane.Name, Type: lane.Type, Seed: s.Seed, Shard: o.Shard, Result: find(ctx, g.subject(), o)}
	if r.Finding == nil {
		return r, nil
	}
	dropLateFaults(r.Finding)
	shrinking, cancel := shrinkingTime(ctx, budget)
	defer cancel()
	shrink(shrinking, g.subject(), r.Finding, o.Classes)
	r.Example, err = g.example(budget, r, g.shortest(shrinking, r.Finding))
	return r, err
}

// shrinkingTime returns a context that leaves a quarter of the remaining budget for the explanation.
func shrinkingTime(ctx, budget context.Context) (context.Context, func()) {
	deadline, bounded := budget.Deadline()
	if !bounded {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)/4*3)
}

func ended(ctx context.Context) func() bool { return func() bool { return ctx.Err() != nil } }

// laneSubject adapts a lane to a [Subject]. It parses the scenario once, and each FaultSpec once.
type laneSubject struct {
	*spec.BaseScenario
	// quiet is more than the usual if a timer of the lane's is slower.
	quiet   time.Duration
	actions ActionCache
}

func newLaneSubject(s *spec.Scenario, lane *spec.Lane) (*laneSubject, error) {
	cut, err := spec.NewBaseScenario(s, lane)
	return &laneSubject{BaseScenario: cut, quiet: max(Quiet, 2*lane.Design.Loop().Period), actions: ActionCache{Read: cut.ParsedAction}}, err
}

func (g *laneSubject) subject() *Subject {
	s := &Subject{Trial: g.trial, Seed: g.Scenario.Seed, Duration: g.Scenario.Duration, Classes: classesOf(g.Scenario.Shape), Shape: g.Scenario.Shape}
	if names := g.Lane.Deployed.Names(""); len(names) > 1 {
		for i := range names {
			s.Processes = append(s.Processes, Process{"copy", strconv.Itoa(i + 1)})
		}
	}
	for _, e := range g.Scenario.Timeline {
		if e.Action != nil && e.When == nil && e.In(g.Lane.Name) {
			s.Moments = append(s.Moments, e.At, e.Last(s.Duration))
		}
	}
	return s
}

// settled returns when a trial's time to settle is up, in whole minutes.
func (g *laneSubject) settled(faults Schedule) sim.Time {
	end := max(g.Scenario.Duration, faults.Healed(g.Scenario.Duration)) + Settle
	return min((end + time.Minute - 1).Truncate(time.Minute), sim.MaxDuration)
}

func (g *laneSubject) trial(ctx context.Context, faults Schedule, listen int) Outcome {
	t := g.trialWith(ctx, faults, g.settled(faults))
	// The calm trial takes all its time, so that whatever a slow timer does is seen once.
	t.Listen = listen
	if len(faults) > 0 {
		t.NotBefore = max(g.Scenario.Duration, faults.Healed(g.Scenario.Duration)+g.quiet)
	}
	return g.outcome(t.Run())
}

// trialWith returns a trial that runs to some end.
func (g *laneSubject) trialWith(ctx context.Context, faults Schedule, end sim.Time) lab.Trial {
	s := *g.Scenario
	s.Duration, s.Timeline = end, slices.Grow(slices.Clip(s.Timeline), len(faults))
	for i := range faults {
		timed := g.actions.Timed(&faults[i])
		s.Timeline = append(s.Timeline, timed.Entry())
	}
	return lab.Trial{Scenario: &s, Lane: g.Lane, NotBefore: sim.Never, Quiet: g.quiet, Interrupted: ended(ctx)}
}

func (g *laneSubject) outcome(v *lab.Verdict) Outcome {
	o := Outcome{Violations: v.Violations, Firings: v.Firings[len(g.Scenario.Timeline):], CallLog: v.CallLog}
	o.Unfinished = v.Stopped == sim.ErrInterrupted.Error()
	if v.Stopped != "" && !o.Unfinished {
		o.Violations = append(o.Violations, record.Violation{Invariant: Stopped, At: v.End, Detail: v.Stopped})
	}
	return o
}
