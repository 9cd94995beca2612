package lab

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Trial is a run of one lane for its verdict alone. It records nothing, and computes no metrics.
type Trial struct {
	Scenario *spec.Scenario
	Lane     *spec.Lane
	// The trial can end early, but not before NotBefore. It does so if the plant matches its spec, no object has
	// changed for Quiet, and both are still true after every timer that was pending then has fired.
	NotBefore sim.Time
	Quiet     time.Duration
	// Listen is the largest number of the controller's writes to keep in the CallLog. With zero, no log is kept.
	Listen int
	// Interrupted, unless nil, is called as the trial runs, and stops it by returning true.
	Interrupted func() bool
}

// Verdict is the result of a trial.
type Verdict struct {
	// Lane holds the trial's violations and firings, and when and how it ended.
	record.Lane
	CallLog
}

// Run runs the trial.
func (t Trial) Run() *Verdict {
	v := t.run()
	// A violation at an early end may be fixed in the remaining time, so the trial is run again to its full length.
	if v.Stopped == "" && sim.Time(v.End) < t.Scenario.Duration && slices.ContainsFunc(v.Violations, func(b record.Violation) bool { return b.At == v.End }) {
		t.NotBefore = sim.Never
		return t.run()
	}
	return v
}

func (t Trial) run() *Verdict {
	v := new(Verdict)
	w := newWorld(t.Scenario, t.Lane, &v.Lane)
	defer w.kernel.Close()
	w.kernel.SetInterrupt(t.Interrupted)
	if t.Listen > 0 {
		w.onCall = func(call client.Call) { v.LogCall(call, t.Listen) }
	}
	if err := t.advance(w); err != nil {
		v.Stopped = err.Error()
	}
	w.observer.Judge(&v.Lane)
	if t.Listen > 0 {
		v.Watched = w.watched()
	}
	return v
}

func (t Trial) advance(w *world) error {
	end := t.Scenario.Duration
	// quietSince is the start of the current quiet period, and earlyEnd is when the trial ends if that period lasts.
	quietSince, earlyEnd := sim.Never, sim.Never
	for until := min(t.NotBefore, end); ; until = min(until+t.Quiet/2, end) {
		if err := w.kernel.Run(until); err != nil || until == end {
			return err
		}
		switch since := w.observer.QuietSince(); {
		case since > until-t.Quiet:
			quietSince, earlyEnd = sim.Never, sim.Never
		case since != quietSince:
			quietSince, earlyEnd = since, t.afterTimers(w.kernel)
		}
		if until >= earlyEnd {
			return nil
		}
	}
}

// afterTimers returns when each pending timer will have fired, and the work that it starts has had time to change something.
func (t Trial) afterTimers(k *sim.Kernel) sim.Time {
	last := k.LastDue(t.Scenario.Duration)
	if last == k.Now() {
		return last
	}
	return last + t.Quiet/2
}
