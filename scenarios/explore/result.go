package explore

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Ending is why a search ended.
type Ending string

// The endings.
const (
	AllTried    Ending = "trials"
	BudgetSpent Ending = "budget"
	Interrupted Ending = "interrupted"
	Found       Ending = "found"
)

// Result is what a search covered, and what it found. It counts the trials of its own
// shard, up to the finding's.
type Result struct {
	Ended Ending
	// Systematic includes the calm trial. Planned is how many such there are in all the
	// shards, as far as the search got to know: zero if the calm trial did not finish.
	Systematic, Random, Planned int
	// Paired means that it got to plan those with two faults.
	Paired bool
	// Writes counts the writes of the calm trial at which faults were tried.
	Writes   int
	Coverage []Covered
	// Idle are the classes that were asked for, and had nothing to hit.
	Idle Classes
	// Finding may be nil.
	Finding *Finding
}

// Covered counts the trials that had a fault of a class, and those in which one hit something.
type Covered struct {
	Class  Class `json:"class"`
	Trials int   `json:"trials"`
	Hit    int   `json:"hit"`
}

// Finding is a schedule that breaks an invariant.
type Finding struct {
	// Trial is the number of the one that failed, from 1, and Drawn how many faults it had.
	Trial      int
	Systematic bool
	Drawn      int
	// Faults and Violation are as shrunk. Minimal means that no fault can be spared, and is
	// false if the shrinking was interrupted or ran out of time. Firings are parallel to the faults.
	Faults    Schedule
	Firings   []record.Firing
	Violation record.Violation
	Minimal   bool
}

// Made returns how many trials were run.
func (r *Result) Made() int { return r.Systematic + r.Random }

// Inconclusive reports whether the search ended during the calm trial, with nothing found.
func (r *Result) Inconclusive() bool { return r.Planned == 0 && r.Finding == nil }

func (r *Result) add(a *attempt) {
	if a.systematic {
		r.Systematic++
	} else {
		r.Random++
	}
	for i := range r.Coverage {
		c := &r.Coverage[i]
		if slices.ContainsFunc(a.faults, func(f Fault) bool { return f.Class == c.Class }) {
			c.Trials++
		}
		if a.hit.Has(c.Class) {
			c.Hit++
		}
	}
}
