package explore

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// toy is a subject that breaks under the schedules that a function picks.
func toy(breaks func(Schedule) bool) *Subject {
	return &Subject{Seed: 1, Duration: 3 * time.Minute, Classes: OfController, Trial: func(_ context.Context, faults Schedule, _ int) (o Outcome) {
		for _, f := range faults {
			o.Firings = append(o.Firings, record.Firing{Count: 1, Hits: 1, First: record.Time(f.At)})
		}
		if breaks(faults) {
			o.Violations = []record.Violation{{Invariant: "toy"}}
		}
		return o
	}}
}

// needle is a pause of over 15s that starts between 41s and 58s, with an outage at any time.
func needle(faults Schedule) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool {
		return f.Class == Pause && f.For > 15*time.Second && f.At > 41*time.Second && f.At < 58*time.Second
	}) && slices.ContainsFunc(faults, func(f Fault) bool { return f.Class == Outage })
}

func TestShrinksToFewRoundShortFaults(t *testing.T) {
	f := Search(t.Context(), toy(needle), Options{Trials: 3000}).Finding
	if f == nil || !f.Minimal || len(f.Faults) != 2 {
		t.Fatalf("got %+v", f)
	}
	for _, got := range f.Faults {
		if pause := (Fault{FaultSpec: FaultSpec{Class: Pause, For: 20 * time.Second}, At: 50 * time.Second}); got != pause && (got.Class != Outage || got.For != time.Second || got.At%time.Minute != 0) {
			t.Errorf("got %+v, want %+v or a 1s outage on the minute", got, pause)
		}
	}
}

func TestShrinksAStaleRestartToARoundLag(t *testing.T) {
	stale := toy(func(faults Schedule) bool { return len(faults) == 1 && faults[0].By > 52*time.Second })
	f := &Finding{Faults: Schedule{{FaultSpec: FaultSpec{Class: Stale, By: 56600 * time.Millisecond}, At: time.Minute}}, Violation: record.Violation{Invariant: "toy"}}
	shrink(t.Context(), stale, f, Of(Stale))
	if f.Faults[0].By != 55*time.Second {
		t.Errorf("got %s, want 55s", f.Faults[0].By)
	}
}

func TestAFindingThatDoesNotRepeatIsNotShrunk(t *testing.T) {
	f := &Finding{Faults: Schedule{{FaultSpec: FaultSpec{Class: Crash}, At: time.Minute}}, Violation: record.Violation{Invariant: "toy"}}
	shrink(t.Context(), toy(func(Schedule) bool { return false }), f, All())
	if f.Minimal || len(f.Faults) != 1 {
		t.Errorf("got %+v, want it as it was", f)
	}
}

func TestAnInterruptKeepsWhatThereIs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var made atomic.Int64
	r := Search(ctx, toy(func(Schedule) bool {
		if made.Add(1) == 500 {
			cancel()
		}
		return false
	}), Options{})
	if r.Ended != Interrupted || r.Made() != int(made.Load()) {
		t.Errorf("ended by %s with %d of %d trials counted", r.Ended, r.Made(), made.Load())
	}

	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	r = Search(ctx, toy(func(faults Schedule) bool {
		if needle(faults) {
			cancel()
		}
		return needle(faults)
	}), Options{})
	if r.Ended != Found || r.Finding.Minimal || !needle(r.Finding.Faults) {
		t.Errorf("ended by %s with %+v", r.Ended, r.Finding)
	}
}

func TestABudgetEndsASearchWithNoOtherEnd(t *testing.T) {
	if r := Search(t.Context(), toy(func(Schedule) bool { return false }), Options{Budget: time.Millisecond}); r.Ended != BudgetSpent || r.Made() == 0 {
		t.Errorf("ended by %s after %d trials", r.Ended, r.Made())
	}
}

func TestOnlyWhatIsAskedForIsInjectedOrFound(t *testing.T) {
	others := toy(func(faults Schedule) bool {
		return slices.ContainsFunc(faults, func(f Fault) bool { return f.Class != Crash && f.Class != Slow })
	})
	if f := Search(t.Context(), others, Options{Trials: 500, Classes: Of(Crash, Slow)}).Finding; f != nil {
		t.Errorf("injected %+v", f.Faults)
	}
	if f := Search(t.Context(), others, Options{Trials: 500, Invariants: []string{"converges"}}).Finding; f != nil {
		t.Errorf("found %+v", f.Violation)
	}
}

func TestEveryPairAndEveryRandomScheduleHasOneTurn(t *testing.T) {
	s := &search{targets: terrainOf(groundOf(t, fmt.Sprintf(pods, "level")))}
	pairs := make([]Schedule, 7)
	for i := range pairs {
		pairs[i] = Schedule{{At: time.Duration(i)}}
	}
	for _, inARow := range []int{-5, 3, 100} {
		nextPair, nextRandom := 0, 0
		for n := range 30 {
			got, systematic := s.schedule(n, pairs, inARow)
			want := s.random(nextRandom)
			if systematic {
				want, nextPair = pairs[nextPair], nextPair+1
			} else {
				nextRandom++
			}
			if !slices.Equal(got, want) || n < min(inARow, len(pairs)) && !systematic {
				t.Errorf("with %d in a row, turn %d is %v, want %v", inARow, n, got, want)
			}
		}
		if nextPair != len(pairs) {
			t.Errorf("with %d in a row, %d pairs had a turn", inARow, nextPair)
		}
	}
}

func TestParseClasses(t *testing.T) {
	for text, want := range map[string]Classes{
		"crash":              Of(Crash),
		"crashes, lostReply": Of(Crash, LostReply),
		"dropEvents":         Of(Drop),
		"events,no-reorder":  Of(Drop, Duplicate),
		"watch":              Of(Stall, Break),
		"no-plant":           OfController,
		"all":                All(),
		"crash,":             0,
		"no-all":             0,
		"meteors":            0,
	} {
		if got, err := ParseClasses(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v and %v, want %v", text, got.Names(), err, want.Names())
		}
	}
}
