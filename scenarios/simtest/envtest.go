package simtest

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
)

// Test runs the body of a test that was written for envtest. The body may sleep and poll, as Gomega's Eventually
// does, and that takes no real time. It may fail the test in any usual way.
//
// The body is the scenario's last step. Setup may be nil, for a body that calls Reconcile itself. As under envtest,
// the test ends when the body returns, and how the objects end is not judged, unless the scenario has a Finally.
// The client still works afterwards, for clean-ups, but no controller answers it.
func Test(t testing.TB, s Scenario, body func(ctx context.Context, c client.Client)) {
	t.Helper()
	if s.Setup == nil {
		s.Setup = func(manager.Manager) error { return nil }
	}
	b := &testBody{run: body}
	step := Step{Name: "the test's body runs", Do: b.do}
	for _, earlier := range s.Steps {
		step.At = max(step.At, earlier.At)
	}
	s.Steps = append(slices.Clip(s.Steps), step)
	s.Skip = append(slices.Clip(s.Skip), Converges, GoesQuiet, Idempotent, NoLeakedGoroutine)
	e, err := s.prepare(t.Name(), os.Getenv(replayVariable))
	if err != nil {
		t.Fatal(err)
	}
	e.plan.EndsWithSteps = len(s.Finally) == 0

	// A second run of the body would repeat its failures, so the one run is recorded.
	f := finding{trial: e.ownTrial(), number: 1, minimal: len(e.harness.Timeline) == 0}
	f.trial.Source = f.file(t.Name(), nil)
	failedBefore := t.Failed()
	f.verdict = f.trial.Run()
	r := e.result(f)
	if !b.aborted.Load() && (r.Failure != nil || failedBefore || !t.Failed()) {
		if r.Failure != nil || len(r.Warnings) > 0 {
			report(t, r)
		}
		return
	}
	b.passOn(t, r)
}

// testBody runs the body of a test as a step.
type testBody struct {
	run func(context.Context, client.Client)
	// aborted means that the body has ended as a failed assertion or a skip does. Ginkgo does that by a panic, with thrown.
	aborted atomic.Bool
	thrown  any
}

var errAssertion = errors.New("an assertion did not hold")

// do gives the body a goroutine of its own, since t.Fatal ends that.
func (b *testBody) do(ctx context.Context, c client.Client) error {
	ended := make(chan error)
	go func() {
		err := errAssertion
		defer func() {
			if r := recover(); r != nil && isGinkgos(r) {
				b.thrown = r
			} else if r != nil {
				err = process.Recovered("the test's body", r)
			}
			b.aborted.Store(errors.Is(err, errAssertion) && ctx.Err() == nil)
			ended <- err
		}()
		b.run(ctx, c)
		err = nil
	}()
	return <-ended
}

// passOn ends the test as the body would have, after it has logged what helps to understand a failure.
func (b *testBody) passOn(t testing.TB, r *Result) {
	t.Helper()
	if t.Skipped() {
		t.SkipNow()
	}
	t.Logf("The test's body ended at %s of virtual time.\n%s%s", r.finding.verdict.End, r.standingError(), save(t, r))
	if b.thrown != nil {
		panic(b.thrown)
	}
	t.FailNow()
}
