package lab

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Timeline fires a lane's entries.
type Timeline struct {
	// Stage is what the entries act on. Each entry gets its own Random and Hits.
	Stage plant.Stage
	End   sim.Time
	// Acting is called just before each action.
	Acting func()
	// Fleet means that an action's description must say which clusters it affects.
	Fleet bool

	counters []*counter
}

// counter counts the calls that match one trigger, for all the entries that wait for such a call.
type counter struct {
	spec.Trigger // with no Nth
	calls        int
	waiting      map[int][]waiter // by nth
}

type waiter struct {
	timer *sim.Timer
	rank  int
}

func (t *Timeline) await(sort spec.Trigger, w waiter) {
	nth := sort.Nth
	sort.Nth = 0
	i := slices.IndexFunc(t.counters, func(c *counter) bool { return c.Trigger == sort })
	if i < 0 {
		i, t.counters = len(t.counters), append(t.counters, &counter{Trigger: sort, waiting: map[int][]waiter{}})
	}
	t.counters[i].waiting[nth] = append(t.counters[i].waiting[nth], w)
}

// Schedule sets a timer for each of a lane's entries, and returns the firings that they
// will fill in. They are First timers, ranked in file order, so an entry precedes all else
// at its instant and changes nothing before it.
func (t *Timeline) Schedule(entries []spec.Entry, lane string) []record.Firing {
	firings := make([]record.Firing, len(entries))
	for i := range entries {
		if e := &entries[i]; e.In(lane) {
			t.schedule(e, i+1, &firings[i])
		}
	}
	return firings
}

func (t *Timeline) schedule(e *spec.Entry, number int, firing *record.Firing) {
	stage, kernel := t.Stage, t.Stage.Server.Kernel
	stage.Random, stage.Hits, stage.Absent = kernel.Stream("timeline "+e.Content), &firing.Hits, &firing.Absent
	if p, ok := e.Action.(plant.Preparer); ok {
		p.Prepare(stage.Server)
	}
	var timer *sim.Timer
	timer = kernel.NewTimer(func() {
		now := kernel.Now()
		firing.Count++
		if firing.Count == 1 {
			firing.First = record.Time(now)
		}
		if e.Every > 0 && now+e.Every <= e.Last(t.End) {
			timer.First(now+e.Every, number)
		}
		t.fire(e, number, stage)
	})
	if e.When != nil {
		t.await(*e.When, waiter{timer, number})
	} else {
		timer.First(e.At, number)
	}
}

func (t *Timeline) fire(e *spec.Entry, number int, stage plant.Stage) {
	recorder := stage.Server.Recorder
	if e.Action == nil {
		recorder.Emit(record.Event{Type: record.Note, Actor: record.World, Entry: number, Text: e.Note})
		return
	}
	if recorder.On() {
		recorder.EmitCause(record.Event{Type: record.Action, Actor: record.World, Entry: number, Name: e.ActionName, Text: plant.Describe(e.Action, t.Fleet)})
	}
	t.Acting()
	plant.Apply(e.Action, stage)
}

// Committed is called for each call of the controller under test. An entry that the call triggers fires when the
// caller has started to wait for its reply.
func (t *Timeline) Committed(call client.Call) {
	for _, c := range t.counters {
		if !c.Counts(call) {
			continue
		}
		c.calls++
		for _, w := range c.waiting[c.calls] {
			w.timer.First(t.Stage.Server.Kernel.Now(), w.rank)
		}
	}
}

// finalTarget returns the target that a lane with a standalone part will end with. Such a lane makes no calls, so
// all its entries fire at fixed times.
func finalTarget(s *spec.Scenario, lane *spec.Lane) (final float64) {
	var latest sim.Time
	for i := range s.Timeline {
		e := &s.Timeline[i]
		if action, ok := e.Action.(plant.Retargeter); ok && s.Standalone != nil && e.When == nil && e.At <= s.Duration && e.In(lane.Name) {
			if target, sets := action.Target(); sets && e.Last(s.Duration) >= latest {
				final, latest = target, e.Last(s.Duration)
			}
		}
	}
	return final
}
