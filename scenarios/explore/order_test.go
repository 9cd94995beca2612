package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestARaceIsBlamedOnTheOrder(t *testing.T) {
	// It is lost in few orders, none of them among the first, and after any crash.
	race := func(faults Schedule) bool {
		return slices.ContainsFunc(faults, func(f Fault) bool { return f.Class == Crash || f.Variant == firstOrders+5 })
	}
	f := Search(t.Context(), toy(race), Options{Trials: 300}).Finding
	if want := (Fault{FaultSpec: FaultSpec{Class: Order, Variant: firstOrders + 5, For: time.Second}}); f == nil || !slices.Equal(f.Faults, Schedule{want}) {
		t.Errorf("got %+v, want %+v", f, want)
	}
	if f := Search(t.Context(), toy(race), Options{Trials: 300, Classes: Of(Crash)}).Finding; f == nil || f.Faults[0].Class != Crash {
		t.Errorf("a search of crashes alone got %+v", f)
	}
}

func TestTwoActiveCopiesRaceInALane(t *testing.T) {
	g := groundOf(t, fmt.Sprintf(pods, "{type: level, copies: 2}"))
	winners := map[int]bool{}
	for variant := 1; variant <= firstOrders; variant++ {
		winners[g.trial(t.Context(), g.subject().inOrder(variant), 1).Writes[0].Process] = true
	}
	if len(winners) != 2 {
		t.Errorf("the first write came from the copies %v, want each in some order", winners)
	}
}

func TestAFaultAtAWriteHitsTheCopyThatMadeIt(t *testing.T) {
	g := groundOf(t, fmt.Sprintf(pods, "{type: level, copies: 2}"))
	var entries []string
	for _, f := range terrainOf(g).singles() {
		timed := g.actions.Timed(&f[0])
		_, what := timed.Text()
		entries = append(entries, what)
	}
	for _, want := range []string{"crashController: {copy: 1}", "crashController: {copy: 2}", "stallWatch: {kind: Pod, copy: 2, for: 30s}"} {
		if !slices.Contains(entries, want) {
			t.Errorf("%s is not among:\n%s", want, strings.Join(entries, "\n"))
		}
	}
}
