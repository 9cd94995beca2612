package explore

import (
	"context"
	"slices"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// replay is a recorded run of a finding's scenario.
type replay struct {
	run *record.Recording
	// firings are those of the added faults.
	firings []record.Firing
	// violation is nil if the run did not break the finding's invariant.
	violation    *record.Violation
	explanations []diagnosis.Explanation
}

// replayWithin returns nil as soon as the context ends. The run stops then too, but an
// explanation cannot be stopped, so it is left to finish on its own goroutine.
func (g *laneSubject) replayWithin(ctx context.Context, s *spec.Scenario, invariant string) *replay {
	if ctx.Err() != nil {
		return nil
	}
	done := make(chan *replay, 1)
	go func() { done <- g.replay(ctx, s, invariant) }()
	select {
	case r := <-done:
		return r
	case <-ctx.Done():
		return nil
	}
}

// replay records a scenario, and explains how it breaks an invariant. It returns nil if the run is cut short.
func (g *laneSubject) replay(ctx context.Context, s *spec.Scenario, invariant string) *replay {
	watch := lab.Watch{Interrupted: ended(ctx)}
	run := lab.RunWatched(s, record.Full, watch)
	if run.Lanes[0].Stopped == record.ErrTooLarge.Error() {
		run = lab.RunWatched(s, record.Brief, watch)
	}
	lane := &run.Lanes[0]
	outcome := g.outcome(&lab.Verdict{Lane: *lane})
	if outcome.Unfinished {
		return nil
	}
	r := &replay{run: run, firings: outcome.Firings}
	i := slices.IndexFunc(outcome.Violations, func(v record.Violation) bool { return v.Invariant == invariant })
	if i < 0 {
		return r
	}
	r.violation = &outcome.Violations[i]
	if breach := lane.Event(r.violation.Event); breach != nil && len(lane.Violations) > 1 {
		r.explanations = diagnosis.Of(run, lane).ExplainEvent(breach)
	} else {
		r.explanations = diagnosis.Of(run, lane).Explain()
	}
	return r
}
