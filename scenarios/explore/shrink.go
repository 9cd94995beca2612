package explore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// shrinker changes a finding one step at a time, and keeps each step after which the
// same invariant still breaks. Every step is toward something simpler, so it ends.
type shrinker struct {
	*Finding
	ctx     context.Context
	subject *Subject
}

// shrink takes the classes that were asked for, or zero for all.
func shrink(ctx context.Context, subject *Subject, f *Finding, asked Classes) {
	s := &shrinker{Finding: f, ctx: ctx, subject: subject}
	// A real reconciler may not do the same twice, and then nothing can be learnt.
	if len(f.Faults) > 0 && !s.keep(f.Faults) {
		return
	}
	if (cmp.Or(asked, All()) & subject.Classes).Has(Order) {
		s.tryOrderAlone()
	}
	// A simpler fault can make another needless, and one fewer can let another be simpler.
	for changed := true; changed; {
		changed = s.removeOne() || s.simplifyOne()
	}
	f.Minimal = ctx.Err() == nil || len(f.Faults) == 0
}

// tryOrderAlone replaces the faults with another order, if that is enough. Any fault changes who comes first, so
// a race can look like the result of a crash or a stall that has nothing to do with it.
func (s *shrinker) tryOrderAlone() {
	if !slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.Class != Order }) {
		return
	}
	for variant := firstOrders + 1; variant <= firstOrders+moreOrders; variant++ {
		if s.keep(s.subject.inOrder(variant)) {
			return
		}
	}
}

// dropLateFaults removes the faults that fired after the violation. A timeline entry
// changes nothing before it fires, so this needs no trial, and no time from the budget.
func dropLateFaults(f *Finding) {
	f.Faults, f.Firings = slices.Clone(f.Faults), slices.Clone(f.Firings)
	for i := range slices.Backward(f.Faults) {
		if f.Firings[i].Count > 0 && f.Firings[i].First > f.Violation.At {
			f.Faults, f.Firings = slices.Delete(f.Faults, i, i+1), slices.Delete(f.Firings, i, i+1)
		}
	}
}

// keep makes a schedule the finding's, if it breaks the same invariant.
func (s *shrinker) keep(faults Schedule) bool {
	if s.ctx.Err() != nil {
		return false
	}
	o := s.subject.Trial(s.ctx, faults, 0)
	i := slices.IndexFunc(o.Violations, func(v record.Violation) bool { return v.Invariant == s.Violation.Invariant })
	if i < 0 || o.overdue(s.subject.Duration) {
		return false
	}
	s.Faults, s.Violation, s.Firings = faults, o.Violations[i], o.Firings
	return true
}

func (s *shrinker) removeOne() bool {
	for i := range slices.Backward(s.Faults) {
		if s.keep(slices.Delete(slices.Clone(s.Faults), i, i+1)) {
			return true
		}
	}
	return false
}

func (s *shrinker) simplifyOne() bool {
	for i := 0; i < len(s.Faults) && s.ctx.Err() == nil; i++ {
		for _, simpler := range s.simpler(s.Faults[i], sim.Time(s.Firings[i].First)) {
			if s.keep(slices.Replace(slices.Clone(s.Faults), i, i+1, simpler)) {
				return true
			}
		}
	}
	return false
}

// simpler returns the faults that differ from one in a single way, the simplest first.
func (s *shrinker) simpler(f Fault, fired sim.Time) (all []Fault) {
	for _, b := range simplerSpecs(f.FaultSpec) {
		all = append(all, Fault{b, f.At, f.After})
	}
	if f.Class == Stale && f.By > f.At && f.At > 0 { // there is nothing before time zero
		back := f
		back.By = f.At
		all = append(all, back)
	}
	for nth := 1; nth < min(f.After.Nth, 4); nth++ {
		earlier := f
		earlier.After.Nth = nth
		all = append(all, earlier)
	}
	for _, unit := range units {
		if f.timed() && f.At%unit == 0 || !f.timed() && (unit < time.Second || isParticular(f.After)) {
			break
		}
		for _, at := range []sim.Time{fired.Truncate(unit), fired.Truncate(unit) + unit} {
			if at < s.subject.Duration && (at > 0 || unit <= time.Second) {
				all = append(all, Fault{FaultSpec: f.FaultSpec, At: at})
			}
		}
	}
	return all
}

// units are what a time may be a whole number of, the roundest first. Each divides the last.
var units = []time.Duration{time.Minute, 10 * time.Second, 5 * time.Second, time.Second, 100 * time.Millisecond, 10 * time.Millisecond, time.Millisecond}

// isParticular reports whether a trigger names its call, and so tells more than a time would.
func isParticular(t spec.Trigger) bool { return t.Command != "" || t.Kind != nil }

func simplerSpecs(b FaultSpec) (all []FaultSpec) {
	with := func(applies bool, change func(*FaultSpec)) {
		if simpler := b; applies {
			change(&simpler)
			all = append(all, simpler)
		}
	}
	with(b.Class == Stale, func(b *FaultSpec) { b.Class, b.By = Crash, 0 })
	with(b.In != Process{}, func(b *FaultSpec) { b.In = Process{} })
	with(b.Class == LostReply, func(b *FaultSpec) { b.Class = Fail })
	with(b.Class.instant() && b.For > 0, func(b *FaultSpec) { b.For = 0 })
	for count := 1; count <= 3 && Of(Drop, Duplicate, Reorder, Fail, Slow, LostReply).Has(b.Class); count++ {
		with(b.Count == 0 || count < b.Count, func(b *FaultSpec) { b.Count = count })
	}
	if b.Target != nil {
		for _, target := range b.Target.Simpler {
			with(true, func(b *FaultSpec) { b.Target = target })
		}
	}
	for _, length := range lengths {
		with(length < b.For, func(b *FaultSpec) { b.For = length })
		with(length < b.By, func(b *FaultSpec) { b.By = length })
	}
	for _, unit := range units { // a stale restart's lag is drawn from the run, and is none of the lengths
		with(b.By > unit && b.By%unit != 0, func(b *FaultSpec) { b.By = b.By.Truncate(unit) })
	}
	return all
}
