package explore

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

// slowRun takes minutes of real time for one trial.
const slowRun = `duration: 300d, controllers: [{type: level, resync: 100ms}]`

func exploreInBudget(t *testing.T, text string) *Report {
	t.Helper()
	const budget, slack = 300 * time.Millisecond, 5 * time.Second // the slack is for a busy machine
	began := time.Now()
	r := explore(t, text, Options{Budget: budget})
	if took := time.Since(began); took > budget+slack {
		t.Errorf("took %s of a budget of %s", took, budget)
	}
	return r
}

func TestTheBudgetCutsTheCalmTrialShort(t *testing.T) {
	r := exploreInBudget(t, "{"+slowRun+"}")
	if !r.Inconclusive() || r.Ended != BudgetSpent || r.Made() != 0 {
		t.Errorf("got %+v", r.Result)
	}
}

func TestATrialThatIsCutShortReportsWhatItHasBroken(t *testing.T) {
	r := exploreInBudget(t, "{"+slowRun+", invariants: {replicas: {atMost: 2}}, timeline: [{at: 1s, set: {replicas: 3}}]}")
	if r.Example == nil || r.Example.Explained || r.Example.Violation.Invariant != "replicas-bounds" {
		t.Fatalf("got %+v and %+v", r.Result, r.Example)
	}
	saved := lab.Run(parse(t, r.Example.File, "duration=1m"), record.Off).Lanes[0].Violations
	if len(saved) != 1 || saved[0] != r.Example.Violation {
		t.Errorf("reported %+v, and its scenario has %+v", r.Example.Violation, saved)
	}
}

func TestTheReplayOfAFindingEndsWithItsContext(t *testing.T) {
	g := groundOf(t, "{"+slowRun+"}")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r := g.replay(ctx, g.Scenario, "converges"); r != nil {
		t.Errorf("it ran until %s", r.run.Lanes[0].End)
	}
}

func TestShrinkingLeavesTimeForTheExplanation(t *testing.T) {
	budget, cancel := context.WithTimeout(t.Context(), 4*time.Hour)
	defer cancel()
	shrinking, cancel := shrinkingTime(t.Context(), budget)
	defer cancel()
	if deadline, _ := shrinking.Deadline(); time.Until(deadline).Round(time.Hour) != 3*time.Hour {
		t.Errorf("the shrinking has %s of 4h", time.Until(deadline))
	}
}

func TestAFindingThatIsNotShrunkStillListsItsFaults(t *testing.T) {
	g := groundOf(t, `{duration: 3m, controllers: [cached], timeline: [{at: 10s, set: {replicas: 3}}]}`)
	r := &Report{Scenario: "calm", Lane: "cached", Result: find(t.Context(), g.subject(), Options{Trials: 100})}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	shrink(ctx, g.subject(), r.Finding, All())
	x, err := g.example(ctx, r, g.shortest(ctx, r.Finding))
	if err != nil {
		t.Fatal(err)
	}
	if r.Finding.Minimal || x.Explained || len(x.Faults) != 1 || x.Faults[0].At != record.Time(10005*time.Millisecond) || !strings.Contains(x.Faults[0].Text, "stalls") {
		t.Errorf("got %+v and %+v", r.Finding, x.Faults)
	}
	if saved := lab.Run(parse(t, x.File), record.Off).Lanes[0].Violations; len(saved) == 0 || saved[0] != x.Violation {
		t.Errorf("reported %+v, and its scenario has %+v", x.Violation, saved)
	}
}

func TestFaultsAfterTheViolationAreDroppedWithoutATrial(t *testing.T) {
	f := &Finding{Violation: record.Violation{At: record.Time(time.Minute)}}
	for _, at := range []time.Duration{2 * time.Minute, time.Minute, 3 * time.Minute, time.Second} {
		f.Faults, f.Firings = append(f.Faults, Fault{At: at}), append(f.Firings, record.Firing{Count: 1, First: record.Time(at)})
	}
	dropLateFaults(f)
	if !slices.Equal(f.Faults, Schedule{{At: time.Minute}, {At: time.Second}}) || len(f.Firings) != 2 || f.Firings[1].First != record.Time(time.Second) {
		t.Errorf("got %+v", f)
	}
}
