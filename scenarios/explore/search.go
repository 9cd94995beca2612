package explore

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// defaultHeadStart is the usual [Options.HeadStart].
	defaultHeadStart = 1000
	// batch is how many trials are under way before their results are counted.
	batch = 2048
	// ballast paces the collector. Trials make much garbage and keep none, so with a
	// small heap it would stop all cores every few milliseconds.
	ballast = 32 << 20
)

// Options bound a search. The zero value goes on until it finds something.
type Options struct {
	// Trials are those of all the shards together.
	Trials int
	// Budget is by the wall clock. It bounds all that [Lane] does, but not the shrinking in [Search].
	Budget time.Duration
	// HeadStart is how many trials are systematic before random ones take every other turn, though all
	// those with one fault come first. The default is 1,000.
	HeadStart int
	Shard     lab.Shard
	// Classes and Invariants, unless empty, are the only ones to inject and to look for.
	Classes    Classes
	Invariants []string
	// Progress, unless nil, counts the trials that have ended.
	Progress *atomic.Int64
}

type search struct {
	Options
	*targets
	*Result
	// ctx ends at an interrupt, and also when the budget is spent.
	ctx context.Context
}

// attempt is a trial of a batch.
type attempt struct {
	done, systematic bool
	faults           Schedule
	firings          []record.Firing
	hit              Classes
	violation        *record.Violation
}

// Search explores a subject on all cores. If the context ends, it returns what it has.
func Search(ctx context.Context, subject *Subject, o Options) *Result {
	r := find(ctx, subject, o)
	if r.Finding != nil {
		shrink(ctx, subject, r.Finding, o.Classes)
	}
	return r
}

// find is Search without the shrinking.
func find(ctx context.Context, subject *Subject, o Options) *Result {
	defer runtime.KeepAlive(make([]byte, ballast))
	s := &search{Options: o, Result: &Result{Ended: AllTried}, ctx: ctx}
	if o.Trials == 0 {
		s.Trials = math.MaxInt
	}
	if o.Classes == 0 {
		s.Classes = All()
	}
	if o.Progress == nil {
		s.Progress = new(atomic.Int64)
	}
	if o.Budget > 0 {
		var cancel func()
		s.ctx, cancel = context.WithTimeout(ctx, o.Budget)
		defer cancel()
	}
	s.run(subject)
	switch {
	case s.Finding != nil:
		s.Ended = Found
	case ctx.Err() != nil && s.Ended != AllTried:
		s.Ended = Interrupted
	}
	return s.Result
}

func (s *search) run(subject *Subject) {
	calm := subject.Trial(s.ctx, nil, maxLoggedWrites)
	s.Progress.Add(1)
	s.targets = findTargets(subject, s.Classes, &calm)
	if calm.Unfinished {
		s.count(0, []attempt{s.judge(nil, &calm, true)})
		return
	}
	singles := s.singles()
	s.Writes, s.Planned, s.Idle = len(s.writes), 1+len(singles), s.Classes&^s.classes&^s.Classes.repeated()
	if s.Classes == All() { // nobody asked for the faults of parts that the plant lacks
		s.Idle &^= ofOptionalParts()
	}
	for c := range s.classes.Each() {
		s.Coverage = append(s.Coverage, Covered{Class: c})
	}
	if !s.count(0, []attempt{s.judge(nil, &calm, true)}) || s.classes == 0 {
		return
	}

	// Every shard makes these trials, since the next are planned from their writes.
	provoked := make([][]lab.Write, len(singles))
	if !s.trials(1, 1+len(singles), func(n int) attempt {
		outcome := subject.Trial(s.ctx, singles[n-1], maxLoggedWrites)
		provoked[n-1] = s.provoked(&outcome)
		return s.judge(singles[n-1], &outcome, true)
	}) {
		return
	}
	pairs, first := s.pairs(singles, provoked), s.Planned
	s.Planned, s.Paired = first+len(pairs), true
	s.trials(first, math.MaxInt, func(n int) attempt {
		if !s.Shard.Has(n) {
			return attempt{done: true}
		}
		faults, systematic := s.schedule(n-first, pairs, cmp.Or(s.HeadStart, defaultHeadStart)-first)
		outcome := subject.Trial(s.ctx, faults, 0)
		return s.judge(faults, &outcome, systematic)
	})
}

// schedule returns the nth of those that follow the singles: some pairs in a row, then
// the rest by turns with random ones, and then random ones alone.
func (s *search) schedule(n int, pairs []Schedule, inARow int) (faults Schedule, systematic bool) {
	inARow = min(max(inARow, 0), len(pairs))
	switch turn, rest := n-inARow, pairs[inARow:]; {
	case turn < 0:
		return pairs[n], true
	case turn >= 2*len(rest):
		return s.random(turn - len(rest)), false
	case turn%2 == 0:
		return s.random(turn / 2), false
	default:
		return rest[turn/2], true
	}
}

func (s *search) judge(faults Schedule, o *Outcome, systematic bool) attempt {
	a := attempt{done: !o.Unfinished, systematic: systematic, faults: faults, firings: o.Firings}
	for i, firing := range o.Firings {
		if firing.Hits > 0 {
			a.hit |= Of(faults[i].Class)
		}
	}
	i := slices.IndexFunc(o.Violations, func(v record.Violation) bool {
		return s.Invariants == nil || v.Invariant == Stopped || slices.Contains(s.Invariants, v.Invariant)
	})
	if i >= 0 && !o.overdue(s.Duration) {
		a.violation = &o.Violations[i]
	}
	return a
}

// trials runs the trials from one number up to another, and reports whether the search continues.
func (s *search) trials(from, to int, try func(n int) attempt) bool {
	for end := min(to, s.Trials); from < end; from += batch {
		if !s.count(from, s.batch(from, min(end-from, batch), try)) {
			return false
		}
	}
	return to <= s.Trials
}

// batch starts some trials in order, until one of the shard's has failed.
func (s *search) batch(from, size int, try func(n int) attempt) []attempt {
	attempts := make([]attempt, size)
	var taken atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	if s.Serial {
		cores = 1
	}
	for range cores {
		workers.Go(func() {
			for !failed.Load() && s.ctx.Err() == nil {
				i := int(taken.Add(1) - 1)
				if i >= size {
					return
				}
				attempts[i] = try(from + i)
				s.Progress.Add(1)
				if attempts[i].violation != nil && s.Shard.Has(from+i) {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return attempts
}

// count adds up the shard's trials as far as the first that failed, and reports whether the
// search goes on. A trial that was cut short counts only if it had already failed.
func (s *search) count(from int, attempts []attempt) bool {
	for i := range attempts {
		a := &attempts[i]
		if !a.done {
			s.Ended = BudgetSpent
		}
		if !s.Shard.Has(from+i) || !a.done && a.violation == nil {
			continue
		}
		s.add(a)
		if a.violation != nil {
			s.Finding = &Finding{Trial: from + i + 1, Systematic: a.systematic, Drawn: len(a.faults), Faults: a.faults, Firings: a.firings, Violation: *a.violation}
			return false
		}
	}
	return s.Ended != BudgetSpent
}
