package why

import (
	"cmp"
	"fmt"
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

const unwatched = "is outside the namespaces or the selector that the controller watches"

// whyStuck explains a gap that never closed.
func (s *story) whyStuck(g gap) string {
	if s.actuated.At(s.End) == s.setpoint.At(s.End) {
		return s.whyNotUp()
	}
	if crash := last(s.Events, s.own(record.Crash)); crash != nil && first(s.Events[crash.ID:], s.own(record.Start)) == nil {
		return "it has been down since " + s.run.When(crash.At)
	}
	if s.Loop.Unwatched {
		return "the cluster " + unwatched
	}
	if pause := s.state().Paused; pause != nil {
		return "it has been frozen since " + s.run.When(pause.At)
	}
	if s.Loop.Trusting {
		return s.whyNeverRight(g)
	}
	return s.whyNotYetRight(g)
}

// whyNeverRight explains a controller that acts without looking. It keeps
// every error, so the cause is whatever first went wrong.
func (s *story) whyNeverRight(g gap) string {
	events := s.during(g)
	blocked := first(events, func(e *record.Event) bool { return s.blocks(e) && !s.madeGood(e) })
	obstacle := s.whyBlocked(blocked)
	ignored := last(events, func(e *record.Event) bool { return s.own(record.Filter)(e) && e.Reason == record.Listed })
	misstep := s.misstep(g.from)
	failed := first(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" })
	switch {
	case misstep != nil && s.misled(misstep) != "":
		return s.misled(misstep)
	case blocked != nil && failed != nil && failed.ID < blocked.ID:
		return fmt.Sprintf("%s at %s, and it never tries again; later %s", s.failure(failed), s.run.When(failed.At), obstacle)
	case blocked != nil && ignored != nil && ignored.ID > blocked.ID:
		return obstacle + ", and it ignored the list at its restart"
	case blocked != nil:
		return obstacle
	case failed != nil:
		return fmt.Sprintf("%s at %s, and it never tries again", s.failure(failed), s.run.When(failed.At))
	}
	if crash := first(events, s.own(record.Crash)); crash != nil && s.interrupted(crash) {
		return fmt.Sprintf("it crashed at %s with the work half done", s.run.When(crash.At))
	}
	unseen := first(events, func(e *record.Event) bool {
		return e.Type == record.Change && s.moves[e.Version] != nil && e.Actor != s.Name
	})
	if unseen != nil && s.Loop.Sensor == "" {
		return "it never looks, so it missed " + s.noun(unseen)
	}
	if misstep != nil {
		obstacle = s.whyMisstep(misstep)
	}
	return cmp.Or(s.unfinished(), s.inFlight(events), obstacle, s.obstacle(gap{to: s.End}), "it acts on each change, and never checks the total")
}

// interrupted reports whether a crash fell within a pass.
func (s *story) interrupted(crash *record.Event) bool {
	pass := last(s.Events[:crash.ID], s.own(record.Reconcile))
	return pass != nil && last(s.steps(pass), s.own(record.Crash)) == crash
}

// unfinished mentions a pass that the end of the run cut short, or returns "".
func (s *story) unfinished() string {
	pass := last(s.Events, s.own(record.Reconcile))
	if pass == nil || pass.At == s.End || first(s.Events[pass.ID:], func(e *record.Event) bool { return s.own(record.Done)(e) || s.own(record.Crash)(e) }) != nil {
		return ""
	}
	return fmt.Sprintf("the pass that began at %s had not ended", s.run.When(pass.At))
}

// failure words what made a pass fail.
func (s *story) failure(done *record.Event) string {
	call := last(s.Events[:done.ID], func(e *record.Event) bool { return e.Pass == done.Pass && e.Type == record.Reply })
	if call == nil {
		return "its pass failed with " + done.Error
	}
	if call.Reason == record.ReplyLost {
		return fmt.Sprintf("its %s landed, but it was told %s and gave up the rest", call.Verb, call.Error)
	}
	return fmt.Sprintf("its %s failed with %s", call.Verb, call.Error)
}

// whyNotYetRight explains a level-triggered controller. Any good pass would
// close the gap, so the cause lies in its last pass or in the lack of a next.
func (s *story) whyNotYetRight(g gap) string {
	events := s.during(g)
	done := last(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Pass != 0 })
	since := g
	if done != nil {
		since.from = max(g.from, s.Event(done.Pass).At)
	}
	if done != nil && done.Error != "" {
		failures := times(count(events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" }))
		if pending := s.pending(); pending != "" {
			return fmt.Sprintf("%s %s, and it %s", s.failure(done), failures, pending)
		}
		return s.failure(done) + " " + failures
	}
	if obstacle := s.obstacle(since); obstacle != "" && s.unfinished() == "" {
		return obstacle + ", and nothing woke it afterwards"
	}
	news := first(s.during(since), func(e *record.Event) bool { return e.Type == record.Change && s.matters(e) != nil })
	if done != nil && news == nil {
		return s.whyLeft(s.Event(done.Pass))
	}
	cause := cmp.Or(s.inFlight(events), s.unfinished())
	if cause == "" && news != nil {
		return "it has not looked since " + s.noun(news)
	}
	return cmp.Or(cause, "it has made no pass since "+s.run.When(g.from))
}

// whyLeft explains why a pass that succeeded left a gap open.
func (s *story) whyLeft(pass *record.Event) string {
	steps, read := s.steps(pass), s.countIn(pass)
	refused := first(steps, func(e *record.Event) bool { return e.Pass == pass.ID && e.Type == record.Reply && e.Error != "" })
	stale := first(steps, func(e *record.Event) bool { return e.Pass == pass.ID && e.Type == record.Read && e.Read.Stale })
	wrote := first(steps, func(e *record.Event) bool { return e.Type == record.Change && s.moves[e.Version] != nil })
	switch {
	case read != nil && read.Reason == record.FromSensor:
		return fmt.Sprintf("it goes by the %s that its sensor says are %s", record.Number(math.Round(read.Read.Value)), read.Name)
	case stale != nil:
		return fmt.Sprintf("its last pass, at %s, read %s", s.run.When(pass.At), s.staleCache(stale))
	case refused != nil && refused.Error == alreadyExists:
		return "the name " + refused.Name + " is still taken"
	case refused != nil:
		return fmt.Sprintf("it took %s for an answer at %s, and nothing woke it afterwards", refused.Error, s.run.When(refused.At))
	case wrote == nil:
		return fmt.Sprintf("it saw the gap at %s and held back%s", s.run.When(pass.At), s.awaiting())
	default:
		return fmt.Sprintf("its last pass, at %s, did not close the gap", s.run.When(pass.At))
	}
}

// awaiting mentions a write of the controller's own whose event it never got.
func (s *story) awaiting() string {
	lost := last(s.Events, func(e *record.Event) bool {
		return (s.own(record.Drop)(e) || s.own(record.Lose)(e)) && s.moves[e.Version] != nil && s.moves[e.Version].Actor == s.Name
	})
	if lost == nil {
		return ""
	}
	return ", having never heard of " + s.noun(s.moves[lost.Version])
}
