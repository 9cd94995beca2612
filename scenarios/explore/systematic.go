package explore

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	// Faults are tried at up to maxWrites writes of the calm run, and at up to maxProvoked of the writes that one
	// fault adds.
	maxWrites, maxProvoked = 200, 20
	// maxLoggedWrites leaves room for both.
	maxLoggedWrites = 2 * (maxWrites + maxProvoked)
	// The faults of the workload and of the plant come after those at the firstWrites, so that a short search of a
	// controller with many writes has them too.
	firstWrites = 40
	// maxMoments is at how many of the workload's moments faults are tried.
	maxMoments = 20
	// A search begins with firstOrders other orders, and tries moreOrders before it blames a fault.
	firstOrders, moreOrders = 16, 32
)

// sentBy returns the writes that were sent by some end.
func sentBy(writes []lab.Write, end sim.Time) []lab.Write {
	return slices.DeleteFunc(slices.Clone(writes), func(w lab.Write) bool { return w.Sent >= end })
}

// asked returns those of some faults whose classes are searched.
func (t *targets) asked(faults ...Fault) []Fault {
	return slices.DeleteFunc(faults, func(f Fault) bool { return !t.classes.Has(f.Class) })
}

// faultsAt returns the faults to try at some writes.
func (t *targets) faultsAt(writes ...lab.Write) (faults []Fault) {
	for _, w := range writes {
		stall := FaultSpec{Class: Stall, For: 30 * time.Second, In: t.sender(w.Call)}
		if slices.Contains(t.watched, w.Kind) {
			stall.Kind = w.Kind
		}
		faults = append(faults,
			Fault{FaultSpec: FaultSpec{Class: Crash, In: stall.In}, After: w.Trigger},
			Fault{FaultSpec: stall, After: w.Trigger},
			// A call's fate is settled as it leaves, which is before any trigger on it.
			Fault{FaultSpec: FaultSpec{Class: LostReply, Verbs: w.Verb, Kind: w.Kind, Error: kube.ErrTimeout, Count: 1, For: time.Second}, At: w.Sent},
		)
	}
	return t.asked(faults...)
}

// slowAt returns a slow call for each of some writes. The world moves on between the reads and the write, and again
// before the controller continues.
func (t *targets) slowAt(writes []lab.Write) (faults []Fault) {
	for _, w := range writes {
		faults = append(faults, Fault{FaultSpec: FaultSpec{Class: Slow, Verbs: w.Verb, Kind: w.Kind, By: 10 * time.Second, Count: 1, For: time.Second}, At: w.Sent})
	}
	return t.asked(faults...)
}

// inOrder returns the schedule that has no fault, but runs the whole workload in another order.
func (s *Subject) inOrder(variant int) Schedule {
	return Schedule{{FaultSpec: FaultSpec{Class: Order, Variant: variant, For: s.Duration}}}
}

// workload returns the times at which the workload does something, and then a time by which the controller has
// had the chance to finish.
func (t *targets) workload() (moments []sim.Time, afterwards sim.Time) {
	moments = slices.DeleteFunc(slices.Clone(t.Moments), func(at sim.Time) bool { return at >= t.Duration })
	slices.Sort(moments)
	var last sim.Time
	if len(moments) > 0 {
		last = moments[len(moments)-1]
	}
	afterwards = last + min((t.Duration-last)/6*5, 2*time.Minute)
	return slices.Compact(moments), afterwards.Truncate(timeResolution)
}

// aroundTheWorkload returns the faults that hide a change of the workload from the controller, or show it a
// second time.
func (t *targets) aroundTheWorkload() (faults []Fault) {
	moments, afterwards := t.workload()
	for i, at := range moments[:min(len(moments), maxMoments)] {
		if i+1 < len(moments) { // the controller sees only the result of this change and the next
			faults = append(faults, Fault{FaultSpec: FaultSpec{Class: Break, For: moments[i+1] - at + time.Second}, At: at})
		}
		// It sees the change, and then misses the states that the cluster passes through.
		faults = append(faults, Fault{FaultSpec: FaultSpec{Class: Break, For: 30 * time.Second}, At: min(at+50*time.Millisecond, afterwards)})
		faults = append(faults, Fault{FaultSpec: FaultSpec{Class: Stale, By: min(afterwards-at+time.Second, afterwards)}, At: afterwards})
	}
	return t.asked(faults...)
}

// inThePlant returns a fault for each of the plant's classes and their targets, once the workload is over. Each lasts for as
// long as it can.
func (t *targets) inThePlant() (faults []Fault) {
	_, afterwards := t.workload()
	for c := range (t.classes &^ OfController).Each() {
		for _, target := range t.targetsOf(c) {
			f := Fault{FaultSpec: FaultSpec{Class: c, Target: target}, At: afterwards}
			if classes()[c].Length != plant.NeverLasts {
				f.For = lengths[len(lengths)-1]
			}
			faults = append(faults, f)
		}
	}
	return faults
}

// targetsOf returns the subject's own targets for a class of the plant, or else a few that its part draws.
func (t *targets) targetsOf(c Class) (drawn []*plant.FaultTarget) {
	const draws = 6
	draw := classes()[c].Draw
	switch {
	case t.Aims != nil:
		return t.aims[c]
	case draw == nil:
		return []*plant.FaultTarget{nil}
	}
	random := sim.Stream(t.Seed, "explore "+c.String())
	for range draws {
		if target := draw(random, t.Shape); !slices.Contains(drawn, target) {
			drawn = append(drawn, target)
		}
	}
	return drawn
}

// singles returns the systematic schedules that have one fault, and perhaps another order. The other orders come first, so that a race is
// found without a fault to blame.
func (t *targets) singles() (schedules []Schedule) {
	for variant := 1; variant <= firstOrders && t.classes.Has(Order); variant++ {
		schedules = append(schedules, t.inOrder(variant))
	}
	first := min(len(t.writes), firstWrites)
	for _, f := range slices.Concat(t.faultsAt(t.writes[:first]...), t.aroundTheWorkload(), t.inThePlant(), t.slowAt(t.writes[:first]), t.faultsAt(t.writes[first:]...)) {
		schedules = append(schedules, Schedule{f})
	}
	return append(schedules, t.outOfStep()...)
}

// outOfStep returns the favoured faults of the plant again, each a little later and in another order. A failover is a
// race between programs that poll, so one trial shows only one of its outcomes.
func (t *targets) outOfStep() (schedules []Schedule) {
	const rounds, shift = 3, 1300 * time.Millisecond
	for round := 1; round <= rounds && t.classes.Has(Order); round++ {
		for _, f := range t.inThePlant() {
			if t.Favoured.Has(f.Class) {
				f.At += time.Duration(round) * shift
				schedules = append(schedules, append(t.inOrder(round), f))
			}
		}
	}
	return schedules
}

// provoked returns the writes of a trial that the calm run did not make.
func (t *targets) provoked(o *Outcome) []lab.Write {
	writes := slices.DeleteFunc(sentBy(o.Writes, t.Duration), func(w lab.Write) bool {
		return slices.ContainsFunc(t.calm, func(c lab.Write) bool {
			return c.Sent == w.Sent && c.Verb == w.Verb && c.Kind == w.Kind && c.Command == w.Command
		})
	})
	return slices.Clone(writes[:min(len(writes), maxProvoked)])
}

// pairs returns a schedule for each fault at each write that a single provoked. Those at
// the first such write of every single come first, so a short search has some of each.
func (t *targets) pairs(singles []Schedule, provoked [][]lab.Write) (schedules []Schedule) {
	for nth := range maxProvoked {
		for i, writes := range provoked {
			if nth < len(writes) {
				for _, f := range t.faultsAt(writes[nth]) {
					schedules = append(schedules, append(slices.Clip(singles[i]), f))
				}
			}
		}
	}
	return schedules
}
