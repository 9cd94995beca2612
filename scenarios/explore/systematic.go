package explore

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const (
	// Faults are tried at up to maxWrites writes of the calm run, and at up to maxProvoked of the writes that one
	// fault adds.
	maxWrites, maxProvoked = 200, 20
	// maxLoggedWrites leaves room for both.
	maxLoggedWrites = 2 * (maxWrites + maxProvoked)
)

// write is a write that a trial made, with the trigger that picks it out in any run that is the same up to that
// point.
type write struct {
	client.Call
	trigger spec.Trigger
}

// numbered returns the writes that were sent by some end.
func numbered(calls []client.Call, end sim.Time) (writes []write) {
	counts := map[spec.Trigger]int{}
	for _, call := range calls {
		t := spec.Trigger{Verbs: call.Verb, Kind: call.Kind}
		counts[t]++
		if command := api.Verb(call.Command); call.Kind == api.Postgres && slices.Contains(api.Verbs, command) {
			t = spec.Trigger{Command: command}
			counts[t]++
		}
		t.Nth = counts[t]
		if call.Sent < end {
			writes = append(writes, write{call, t})
		}
	}
	return writes
}

// faultsAt returns the faults to try at a write.
func (t *targets) faultsAt(w write) (faults []Fault) {
	stall := FaultSpec{Class: Stall, For: 30 * time.Second}
	if slices.Contains(t.watched, w.Kind) {
		stall.Kind = w.Kind
	}
	for _, f := range []Fault{
		{FaultSpec: FaultSpec{Class: Crash}, After: w.trigger},
		{FaultSpec: stall, After: w.trigger},
		// A call's fate is settled as it leaves, which is before any trigger on it.
		{FaultSpec: FaultSpec{Class: LostReply, Verbs: w.Verb, Kind: w.Kind, Error: kube.ErrTimeout, Count: 1, For: time.Second}, At: w.Sent},
	} {
		if t.classes.Has(f.Class) {
			faults = append(faults, f)
		}
	}
	return faults
}

// singles returns a schedule for each fault at each write of the calm run.
func (t *targets) singles() (schedules []Schedule) {
	for _, w := range t.writes {
		for _, f := range t.faultsAt(w) {
			schedules = append(schedules, Schedule{f})
		}
	}
	return schedules
}

// provoked returns the writes of a trial that the calm run did not make.
func (t *targets) provoked(o *Outcome) []write {
	writes := slices.DeleteFunc(numbered(o.Writes, t.Duration), func(w write) bool {
		return slices.ContainsFunc(t.calm, func(c client.Call) bool {
			return c.Sent == w.Sent && c.Verb == w.Verb && c.Kind == w.Kind && c.Command == w.Command
		})
	})
	return slices.Clone(writes[:min(len(writes), maxProvoked)])
}

// pairs returns a schedule for each fault at each write that a single provoked. Those at
// the first such write of every single come first, so a short search has some of each.
func (t *targets) pairs(singles []Schedule, provoked [][]write) (schedules []Schedule) {
	for nth := range maxProvoked {
		for i, writes := range provoked {
			if nth < len(writes) {
				for _, f := range t.faultsAt(writes[nth]) {
					schedules = append(schedules, Schedule{singles[i][0], f})
				}
			}
		}
	}
	return schedules
}
