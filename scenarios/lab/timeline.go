package lab

import (
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// trigger is an entry that waits for a call.
type trigger struct {
	spec.Trigger
	calls int
	timer *sim.Timer
	rank  int
}

// schedule sets a timer for each of the lane's entries. They are First timers,
// ranked in file order, so an entry precedes all else at its instant and
// changes nothing before it.
func (w *world) schedule() {
	s := w.scenario
	if w.measuring = s.MeasureFrom != sim.Never; w.measuring {
		w.kernel.NewTimer(w.observer.MeasureFromNow).First(s.MeasureFrom, 0)
	}
	w.result.Firings = make([]record.Firing, len(s.Timeline))
	for i := range s.Timeline {
		if e := &s.Timeline[i]; e.In(w.lane.Name) {
			w.scheduleEntry(e, i+1)
		}
	}
}

func (w *world) scheduleEntry(e *spec.Entry, number int) {
	firing := &w.result.Firings[number-1]
	stage := catalog.Stage{
		Server: w.server, Plant: w.plant, Subject: w.controllers[0], Senses: w.senses, Commanded: w.controllers,
		Random: w.kernel.Stream("timeline " + e.Content), Hits: &firing.Hits,
	}
	if p, ok := e.Action.(catalog.Preparer); ok {
		p.Prepare(w.server)
	}
	var timer *sim.Timer
	timer = w.kernel.NewTimer(func() {
		now := w.kernel.Now()
		if firing.Count++; firing.Count == 1 {
			firing.First = record.Time(now)
		}
		if e.Every > 0 && now+e.Every <= e.Last(w.scenario.Duration) {
			timer.First(now+e.Every, number)
		}
		w.fire(e, number, stage)
	})
	if e.When != nil {
		w.triggers = append(w.triggers, &trigger{Trigger: *e.When, timer: timer, rank: number})
	} else {
		timer.First(e.At, number)
	}
}

func (w *world) fire(e *spec.Entry, number int, stage catalog.Stage) {
	recorder := w.server.Recorder
	if e.Action == nil {
		recorder.Emit(record.Event{Type: record.Note, Actor: record.World, Entry: number, Text: e.Note})
		return
	}
	if !w.measuring {
		w.measuring = true
		w.observer.MeasureFromNow()
	}
	w.observer.Acted()
	if recorder.On() {
		recorder.Lead(record.Event{Type: record.Action, Actor: record.World, Entry: number, Name: e.ActionName, Text: catalog.Describe(e.Action, w.lane.Plant.Count > 1)})
	}
	catalog.Apply(e.Action, stage)
}

// finalTarget returns the one that a lane with a linear plant will end with. Such
// a lane makes no calls, so all its entries fire by the clock.
func finalTarget(s *spec.Scenario, lane *spec.Lane) (final float64) {
	var latest sim.Time
	for i := range s.Timeline {
		e := &s.Timeline[i]
		if action, ok := e.Action.(catalog.Retargeter); ok && s.Analog && e.When == nil && e.At <= s.Duration && e.In(lane.Name) {
			if target, sets := action.Target(); sets && e.Last(s.Duration) >= latest {
				final, latest = target, e.Last(s.Duration)
			}
		}
	}
	return final
}

// committed hears of each call of the controller under test. An entry that it
// triggers fires once the caller has gone to sleep for its reply.
func (w *world) committed(call client.Call) {
	if w.hear != nil {
		w.hear(call)
	}
	for _, t := range w.triggers {
		if !t.Counts(call) {
			continue
		}
		if t.calls++; t.calls == t.Nth {
			t.timer.First(w.kernel.Now(), t.rank)
		}
	}
}
