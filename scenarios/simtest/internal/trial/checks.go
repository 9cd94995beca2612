package trial

import (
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
	// repeated has the writes that follow the test's last requeue of every key. It is nil until then.
	repeated []kube.Event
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
		w.unread = append(w.unread, e)
		if w.repeated != nil {
			w.repeated = append(w.repeated, e)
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
	for until := min(w.NotBefore, w.TimeOffset+w.Duration+w.Quiet, w.Until); ; until = min(until+w.Quiet/2, w.Until) {
		if err := w.advance(until); err != nil {
			return err
		}
		if until < w.Until && !w.mayEnd(until) {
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

// finalViolations returns what would be wrong if the trial ended now. Each Event is the cause.
func (w *world) finalViolations() (wrong []record.Violation) {
	w.Mismatches, w.Hiding = nil, nil
	if w.stepsLeft > 0 {
		step := w.Steps[len(w.Steps)-w.stepsLeft]
		return []record.Violation{{Invariant: StepsWork, Detail: fmt.Sprintf("the step %q had not ended when the time was up", step.Name)}}
	}
	if w.checks(plant.GoesQuiet) && !w.quiet() {
		wrong = append(wrong, record.Violation{Invariant: plant.GoesQuiet, Detail: "objects are still changing; most recently, " + w.blameChange(w.changed), Event: w.changed.Cause})
	}
	wrong = slices.Concat(wrong, w.violated(w.Finally), w.judgeDatabase())
	if detail := w.managers.Unfinished(w.Quiet); detail != "" && w.checks(plant.Converges) {
		wrong = append(wrong, record.Violation{Invariant: plant.Converges, Detail: detail})
	}
	w.Mismatches = w.Compare(w.Reference, w.State, w.fired)
	for _, m := range w.Mismatches {
		wrong = append(wrong, record.Violation{Invariant: m.Check, Detail: m.Text, Event: m.Cause})
	}
	return wrong
}

// Compare returns the mismatches of the state in which the trial ended, given the firings of its timeline.
func (t *Trial) Compare(reference *state.Reference, end *state.State, fired []record.Firing) []state.Mismatch {
	compare := reference.Compare
	for i := range t.Timeline {
		if plant.OnPlant(t.Timeline[i].Action) && fired[i].Hits > 0 {
			compare = reference.Unrecovered
		}
	}
	return slices.DeleteFunc(compare(end), func(m state.Mismatch) bool { return !t.checks(m.Check) })
}

// checkIdempotent reconciles every key once more, in a world that is at rest.
func (w *world) checkIdempotent() error {
	if !w.checks(Idempotent) || !w.quiet() {
		return nil
	}
	w.repeated = []kube.Event{}
	w.kernel.SetCause(0)
	w.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: record.World, Text: "nothing is changing, so the test queues every key once more"})
	w.managers.RequeueAll()
	err := w.advance(w.kernel.Now() + w.Quiet/4)
	for i, e := range w.repeated {
		if w.significant(w.repeated[:i+1]) {
			w.violate(Idempotent, "a repeated reconcile, which should have had nothing to do, changed something: "+w.blameChange(e), e.Cause)
			return nil // and if that has started a hot loop, this is the better account of it
		}
	}
	return err
}

// blameChange describes what a write did, and notes the rules that would hide it.
func (w *world) blameChange(e kube.Event) string {
	w.Hiding, _ = w.Ignore.Changed(e)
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
