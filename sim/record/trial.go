package record

import (
	"errors"
	"slices"
)

// Trial holds the extra data of a run that is one trial of a Go test. Its only
// lane runs a real reconciler, on arbitrary kinds. It has no setpoint, and only
// the test can run it again.
type Trial struct {
	// Replay is the command that runs the trial again, or "" if no files were saved.
	Replay string `json:"replay,omitempty"`
	// Horizon is where charts end by default. It is the time of the last change,
	// although the verdict may come much later, or else the time when the recording
	// became full.
	Horizon Time `json:"horizon"`
	// Full means that later events were not kept, except invariant violations.
	Full bool `json:"full,omitempty"`
	// Stack is the stack of the goroutine that panicked or leaked, with the innermost
	// call first.
	Stack []Frame `json:"stack,omitempty"`
}

// Horizon returns the time up to which a run is worth a chart.
func (r *Recording) Horizon() Time {
	if r.Trial != nil {
		return r.Trial.Horizon
	}
	return r.Duration
}

// Label names the object that an event is about. A real reconciler's objects often share a name.
func (l *Lane) Label(e *Event) string {
	if l.Loop.Foreign && e.Kind != "" {
		return e.Kind + " " + e.Name
	}
	return e.Name
}

// Batch returns the changes that an author made together, up to and including
// change. No invariant is checked between them.
func (l *Lane) Batch(change *Event) []*Event {
	batch := []*Event{change}
	for e := l.Event(change.ID - 1); e != nil && e.Type == Change && e.At == change.At && e.Actor == change.Actor && e.Cause == change.Cause; e = l.Event(e.ID - 1) {
		batch = append(batch, e)
	}
	slices.Reverse(batch)
	return batch
}

// HasScenario reports whether loopsim can run it again. Otherwise only the Go test that saved it can.
func (r *Recording) HasScenario() bool { return r.Trial == nil }

// HasReplayCommand reports whether HowToReplay has a command.
func (r *Recording) HasReplayCommand() bool { return r.Trial != nil && r.Trial.Replay != "" }

// HowToReplay says how to run again a recording that has no scenario, with any
// command on a line of its own.
func (r *Recording) HowToReplay() string {
	switch {
	case r.HasScenario():
		return ""
	case r.HasReplayCommand():
		return "Replay it, in the test's package:\n  " + r.Trial.Replay
	default:
		return "To run it again, pass the Failure's File as the File of the test's Scenario."
	}
}

func (r *Recording) checkTrial() error {
	if t := r.Trial; t != nil && (t.Horizon <= 0 || t.Horizon > r.Duration) {
		return errors.New("its horizon is out of range")
	}
	return nil
}

// IsCutShort reports whether the recording was full at its horizon, so that it lacks what came after.
func (r *Recording) IsCutShort() bool { return r.Trial != nil && r.Trial.Full }
