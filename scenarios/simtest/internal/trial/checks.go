package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// checker is the state that a world keeps to check its invariants.
type checker struct {
	// changed is the last significant change, and first is the first change since changed was cleared.
	changed, first kube.Event
	// checking names the user's code that the kernel is running, for a panic's message.
	checking string
	// checkContext is given to the user's invariants.
	checkContext context.Context
}

func (p *Plan) checks(invariant string) bool { return !slices.Contains(p.Skip, invariant) }

func (w *world) broken(invariant string) bool {
	return slices.ContainsFunc(w.Violations, func(v record.Violation) bool { return v.Invariant == invariant })
}

func (w *world) violate(invariant, detail string, cause sim.Cause) {
	if w.broken(invariant) {
		return
	}
	w.kernel.SetCause(cause)
	event := w.server.Recorder.Emit(record.Event{Type: record.Breach, Actor: record.World, Name: invariant, Text: detail})
	w.Violations = append(w.Violations, record.Violation{Invariant: invariant, At: record.Time(w.kernel.Now()), Detail: detail, Event: event})
}

// watch is called for each change. It schedules a check of the user's invariants before the next event.
func (w *world) watch() {
	check := w.kernel.NewTimer(func() {
		cause := w.kernel.Cause()
		for _, v := range w.violated(w.Always) {
			w.violate(v.Invariant, v.Detail, cause)
		}
	})
	w.server.WatchAll(func(e kube.Event) {
		w.reached.now.Store(int64(e.At))
		if len(w.Always) > 0 {
			check.First(e.At, 0)
		}
		if !w.Ignore.Hide(e) {
			w.changed = e
			if w.first.Object == nil {
				w.first = e
			}
		}
	})
}

// violated checks some invariants, and returns those that are broken for the first time.
func (w *world) violated(invariants []Invariant) (violated []record.Violation) {
	for _, inv := range invariants {
		if w.broken(inv.Name) {
			continue
		}
		w.checking = fmt.Sprintf("the invariant %q", inv.Name)
		if err := inv.Check(w.checkContext, Reader(w.server)); err != nil {
			violated = append(violated, record.Violation{Invariant: inv.Name, Detail: err.Error()})
		}
	}
	w.checking = ""
	return violated
}

// settle runs the trial until nothing is wrong or its time is up, and then records any violations. A problem at an
// earlier check may still resolve itself.
func (w *world) settle() error {
	for until := min(w.NotBefore, w.Until); ; until = min(until+max(w.Quiet/2, (until-w.changed.At)/4), w.Until) {
		if err := w.advance(until); err != nil {
			return err
		}
		if !w.quiet() && until < w.Until {
			continue
		}
		wrong := w.finalViolations()
		if len(wrong) == 0 {
			return w.checkIdempotent()
		}
		if until == w.Until {
			for _, v := range wrong {
				w.violate(v.Invariant, v.Detail, v.Event)
			}
			return nil
		}
	}
}

func (w *world) quiet() bool { return w.changed.At <= w.kernel.Now()-w.Quiet }

// finalViolations returns what would be wrong if the trial ended now. Each Event is the cause.
func (w *world) finalViolations() (wrong []record.Violation) {
	if w.stepsLeft > 0 {
		step := w.Steps[len(w.Steps)-w.stepsLeft]
		return []record.Violation{{Invariant: StepsWork, Detail: fmt.Sprintf("the step %q had not ended when the time was up", step.Name)}}
	}
	if !w.quiet() && w.checks(plant.GoesQuiet) {
		wrong = append(wrong, record.Violation{Invariant: plant.GoesQuiet, Detail: "objects are still changing; most recently, " + w.change(w.changed), Event: w.changed.Cause})
	}
	wrong = append(wrong, w.violated(w.Finally)...)
	if w.checks(plant.Converges) {
		if detail := cmp.Or(w.process.Unfinished(w.Quiet), w.Reference.Difference(state.Of(w.server))); detail != "" {
			wrong = append(wrong, record.Violation{Invariant: plant.Converges, Detail: detail})
		}
	}
	return wrong
}

// checkIdempotent reconciles every key once more, in a world that is at rest.
func (w *world) checkIdempotent() error {
	if !w.checks(Idempotent) || !w.quiet() {
		return nil
	}
	w.first = kube.Event{}
	w.kernel.SetCause(0)
	w.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: record.World, Text: "nothing is changing, so the test queues every key once more"})
	w.process.RequeueAll()
	err := w.advance(w.kernel.Now() + w.Quiet/4)
	if w.first.Object != nil {
		w.violate(Idempotent, "a repeated reconcile, which should have had nothing to do, changed something: "+w.change(w.first), w.first.Cause)
		return nil // and if that has started a hot loop, this is the better account of it
	}
	return err
}

// change describes what a write did.
func (w *world) change(e kube.Event) string {
	what := state.Name(e.Object)
	switch e.Type {
	case kube.Added:
		return what + " was created"
	case kube.Deleted:
		return what + " was deleted"
	default:
		return what + " had " + state.Change(w.server, e.Old, e.Object)
	}
}
