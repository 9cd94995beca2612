package trial

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// These are the names of simtest's own invariants. A trial also has the user's invariants, and those of every
// lane.
const (
	Idempotent = "idempotent"
	NoLeak     = "no-leaked-goroutine"
	NoPanic    = "no-panic"
	NotStuck   = "not-stuck"
	Supported  = "supported"
	Starts     = "starts"
	StepsWork  = "steps-succeed"
)

// fatalError ends a trial, and is reported as a violation of an invariant.
type fatalError struct{ invariant, detail string }

func (e *fatalError) Error() string { return e.detail }

// halted turns the error that halted the kernel into a violation.
func (w *world) halted(err error) {
	fatal, isFatal := errors.AsType[*fatalError](err)
	panicked, isPanic := errors.AsType[*process.PanicError](err)
	mask := w.server.Mask.Text
	switch cause := w.kernel.Cause(); {
	case isFatal:
		w.violate(fatal.invariant, mask(fatal.detail), cause)
	case isPanic:
		panicked.Value = mask(panicked.Value)
		w.violate(NoPanic, panicked.Error(), cause)
		w.Stacks = []gate.Goroutine{panicked.Goroutine}
	case apiserver.IsUnsupported(err):
		w.violate(Supported, mask(err.Error()), cause)
	case errors.Is(err, sim.ErrInterrupted) && w.checks(plant.GoesQuiet):
		w.violate(plant.GoesQuiet, w.describeHotLoop(), w.changed.Cause)
	case errors.Is(err, sim.ErrInterrupted):
		w.violate(NotStuck, "virtual time hardly advanced: "+w.describeHotLoop(), w.changed.Cause)
	default:
		w.violate(Starts, mask(err.Error()), cause)
	}
}

func (w *world) describeHotLoop() string {
	text := fmt.Sprintf("it was stopped after %d reconciles, because it did not settle", w.reconciles())
	if w.disturbed && w.kernel.Now() < w.Duration {
		text = fmt.Sprintf("it was stopped in a hot loop after %d reconciles, though its faults may not have ended yet", w.reconciles())
	}
	if w.changed.Object != nil && w.changed.At > w.kernel.Now()-w.kernel.Now()/10 {
		return text + "; most recently, " + w.blameChange(w.changed)
	}
	if unfinished := w.managers.Unfinished(w.Quiet); unfinished != "" {
		return text + "; " + unfinished
	}
	return text
}

// progress is how far a trial has got. It is all that can be read safely from a trial that is stuck.
type progress struct{ now atomic.Int64 }

func (t *Trial) stuck(goroutines []gate.Goroutine, reached *progress) *Verdict {
	waitsOn := func(states ...string) bool {
		return slices.ContainsFunc(goroutines, func(g gate.Goroutine) bool {
			return slices.ContainsFunc(states, func(s string) bool { return strings.HasPrefix(g.State, s) })
		})
	}
	var why string
	switch {
	case waitsOn("IO wait", "syscall"):
		why = "a goroutine is stuck on real I/O. Give the reconciler a fake of what it talks to"
	case waitsOn("sync.Mutex", "sync.RWMutex"):
		why = "a goroutine waits for a mutex, which another holds across a call or a sleep. Release it first, or use a channel as the lock"
	case waitsOn("running", "runnable"):
		why = "a goroutine is in a loop that never blocks"
	default:
		why = "a goroutine waits on a channel from outside the trial, or for real I/O behind one. Make channels and contexts within Setup, and give the reconciler a fake of what it talks to"
	}
	detail := fmt.Sprintf("virtual time did not advance for %s of real time: %s", decl.FormatDuration(t.Patience), why)
	return t.abandoned(NotStuck, detail, sim.Time(reached.now.Load()), goroutines)
}

// abandoned returns the verdict of a trial whose world may not be read.
func (t *Trial) abandoned(invariant, detail string, at sim.Time, goroutines []gate.Goroutine) *Verdict {
	v := &Verdict{Stacks: goroutines}
	v.End, v.Firings = record.Time(at), make([]record.Firing, len(t.Timeline)+len(t.Steps))
	v.Violations = []record.Violation{{Invariant: invariant, At: v.End, Detail: detail}}
	return v
}

func leak(goroutines []gate.Goroutine, end record.Time) record.Violation {
	what := "a goroutine was"
	if len(goroutines) > 1 {
		what = fmt.Sprintf("%d goroutines were", len(goroutines))
	}
	return record.Violation{Invariant: NoLeak, At: end, Detail: fmt.Sprintf("%s leaked: still there %s after the manager's context ended", what, decl.FormatDuration(shutdownTime))}
}
