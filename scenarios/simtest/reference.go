package simtest

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/sim"
)

const (
	// otherClock is how much later every second calm run is, so that every part of a date differs.
	otherClock = 400*24*time.Hour + time.Hour + time.Minute + time.Second + time.Millisecond

	// Two calm runs are enough until a trial differs from them. By then it matters that they agree by chance on
	// every second coin toss, so there must be enoughCalmRuns. Each difference that does not repeat adds
	// moreCalmRuns, to catch a rarer choice.
	firstCalmRuns, enoughCalmRuns, moreCalmRuns, mostCalmRuns = 2, 24, 8, 200
	// A difference is reported if it comes back in repeatsNeeded runs, before it has stayed away in missesAllowed+1.
	repeatsNeeded, missesAllowed = 3, 1
)

// calmRuns is what an experiment knows of its runs without faults. It is safe for concurrent use.
type calmRuns struct {
	// reference is nil if there is nothing to compare with.
	reference atomic.Pointer[state.Reference]
	learning  sync.Mutex
	made      int
	// confirmed is set once a difference has repeated. The trials after that only shrink it.
	confirmed atomic.Bool
	// unrepeated is the first difference that did not repeat, or nil.
	unrepeated atomic.Pointer[string]
}

// calmRun makes the nth run without faults, from 0.
func (e *experiment) calmRun(n int) (v *trial.Verdict, ended bool) {
	t := e.calm()
	t.Seed, t.Reference = t.Seed+uint64(n), nil
	if n%2 == 1 {
		t.TimeOffset, t.Until = otherClock, t.Until+otherClock
	}
	v = t.Run()
	return v, v.Server != nil && (len(v.Violations) == 0 || sim.Time(v.End) >= t.Until)
}

// learnReference finds the state that every trial must reach. If there is none, since even a calm run
// cannot be finished, it returns that run's failure.
func (e *experiment) learnReference() *Result {
	if slices.Contains(e.plan.Skip, Converges) {
		return nil
	}
	var runs []*state.State
	for ; e.made < firstCalmRuns; e.made++ {
		v, ended := e.calmRun(e.made)
		if e.made == 0 && !ended || v.Server == nil {
			return e.result(finding{trial: e.calm(), verdict: v, number: 1, minimal: true})
		}
		runs = append(runs, v.State)
	}
	e.reference.Store(state.NewReference(runs, e.plan.Allowances))
	return nil
}

// learnMore makes calm runs until there have been a number of them, and returns the reference.
func (e *experiment) learnMore(wanted int) *state.Reference {
	e.learning.Lock()
	defer e.learning.Unlock()
	known := e.reference.Load().Runs()
	runs := known
	for ; e.made < min(wanted, mostCalmRuns); e.made += 2 {
		first, firstEnded := e.calmRun(e.made)
		second, secondEnded := e.calmRun(e.made + 1)
		if !firstEnded || !secondEnded { // the search will find out why
			e.made = mostCalmRuns
			break
		}
		runs = append(runs, first.State, second.State)
	}
	if len(runs) > len(known) {
		e.reference.Store(state.NewReference(runs, e.plan.Allowances))
	}
	return e.reference.Load()
}

// try runs a trial. If it ends unlike the calm runs, that counts only if further calm runs do not vary in the same
// way, and if it happens again. Otherwise try returns a run of the trial that does not differ.
func (e *experiment) try(t *trial.Trial) *trial.Verdict {
	first := t.Run()
	if !first.Differs() {
		return first
	}
	used := t.Reference
	t.Reference = e.learnMore(enoughCalmRuns)
	if e.confirmed.Load() && used == t.Reference {
		return first
	}
	v := first
	for repeats, misses := 0, 0; repeats < repeatsNeeded; {
		v = t.Run()
		switch {
		case v.Differs():
			repeats++
		case len(v.Violations) > 0 || len(t.Compare(t.Reference, first.State, first.Firings)) == 0:
			return v
		case misses < missesAllowed:
			misses++
		default:
			e.unrepeated.CompareAndSwap(nil, &first.Violations[0].Detail)
			e.learnMore(len(t.Reference.Runs()) + moreCalmRuns)
			return v
		}
	}
	e.confirmed.Store(true)
	return v
}

// unrepeatedWarnings returns a warning if a difference was passed over because it did not repeat.
func (c *calmRuns) unrepeatedWarnings() []string {
	detail := c.unrepeated.Load()
	if detail == nil {
		return nil
	}
	return []string{fmt.Sprintf("a trial ended unlike the runs without faults, but not when it was repeated, so a map's order or a random number decides it: %s", *detail)}
}
