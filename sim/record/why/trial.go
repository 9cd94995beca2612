package why

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// A real reconciler has no setpoint that a Recording could know. So its story starts from
// a violation, and is told in passes, reads and writes, of whatever kinds.

// noLeak is broken after the last pass, and by none in particular.
const noLeak = "no-leaked-goroutine"

// invariant quotes a name that is several words, as the test's report does.
func invariant(name string) string {
	if strings.Contains(name, " ") {
		return strconv.Quote(name)
	}
	return name
}

func (s *story) summarizeTrial() record.Summary {
	if len(s.Violations) == 0 {
		return record.Summary{Outcome: "broke no invariant"}
	}
	var broken []string
	for _, v := range s.Violations {
		broken = append(broken, invariant(v.Invariant)+" at "+s.run.When(v.At))
	}
	summary := record.Summary{Failed: true, Outcome: "broke " + broken[0], Cause: s.Violations[0].Detail}
	if len(broken) > 1 {
		summary.Cause += "; then it broke " + decl.And(broken[1:])
	}
	return summary
}

// explainBreach leads from a violation back through the passes, to the faults.
func (s *story) explainBreach(breach *record.Event) []Explanation {
	t := s.newTrail()
	t.add(breach, "The invariant broke: "+strings.TrimSuffix(breach.Text, ".")+".")
	if breach.At == s.End && breach.Name != record.Converges && breach.Name != record.GoesQuiet {
		for _, f := range s.run.Trial.Stack {
			t.add(breach, tellFrame(f))
		}
	}
	cause := s.Event(breach.Cause)
	if cause == nil && s.run.Trial.Full {
		cause = last(s.Events, func(e *record.Event) bool { return e.Type == record.Change || e.Type == record.Done && e.Error != "" })
		t.add(s.lastKept(), "The recording was full by here. What follows leads up to that.")
	}
	switch {
	case cause != nil && cause.Type == record.Change && cause.At == breach.At && len(s.Batch(cause)) > 1:
		batch := s.Batch(cause)
		t.add(batch[0], fmt.Sprintf("The %s had just made %s.", cause.Actor, s.nameDeeds(batch)))
		t.follow(s.Event(cause.Cause), false)
	case cause != nil:
		t.follow(cause, false)
	case breach.Name != noLeak && t.lastPass(breach, nil):
		if write := last(s.Events[:breach.ID], s.own(record.Change)); write != nil {
			t.add(write, "The reconciler's last write was here.")
			t.follow(write, false)
		}
	}
	t.faults()
	told := []Explanation{{askViolated(s.run.Clock, invariant(breach.Name), breach.At), t.take()}}

	if cause != nil && breach.Name == record.Converges {
		if t.lastPass(breach, s.Ancestor(cause, record.Reconcile)); len(t.links) > 0 {
			t.faults()
			told = append(told, Explanation{"Why was it not put right?", t.take()})
		}
	}
	if t.otherFaults(breach); len(t.links) > 0 {
		told = append(told, Explanation{"Which faults had struck by then?", t.take()})
	}
	return told
}

func tellFrame(f record.Frame) string {
	name := f.Function[strings.LastIndexByte(f.Function, '/')+1:]
	if strings.HasPrefix(f.Function, "created by ") {
		return "Started by " + strings.TrimPrefix(name, "created by ") + ", at " + f.Where() + "."
	}
	return "In " + name + ", at " + f.Where() + "."
}

func (s *story) lastKept() *record.Event {
	return last(s.Events, func(e *record.Event) bool { return e.Type != record.Breach })
}

// explainWork is for any other event of a trial.
func (s *story) explainWork(e *record.Event) []Explanation {
	if e.Type == record.Breach {
		return s.explainBreach(e)
	}
	t := s.newTrail()
	t.follow(e, true)
	t.faults()
	question := s.question(e)
	if e.Type == record.Change {
		question = "What led to " + s.deed(e) + " at " + s.run.Stamp(e.At) + "?"
	}
	return []Explanation{{question, t.take()}}
}

// lastChange explains the last write by a time.
func (s *story) lastChange(by record.Time) []Explanation {
	if e := last(s.Events, func(e *record.Event) bool { return e.Type == record.Change && e.At <= by }); e != nil {
		return s.explainWork(e)
	}
	return nil
}

// history explains the creation and the last change of each object with a name or, given a
// time short of Never, only the last change by then.
func (s *story) history(name string, by record.Time) (told []Explanation) {
	const most = 6
	var changes []*record.Event
	for i := range s.Events {
		e := &s.Events[i]
		if e.Type != record.Change || e.Name != name || e.At > by {
			continue
		}
		changes = append(slices.DeleteFunc(changes, func(earlier *record.Event) bool {
			return earlier.Kind == e.Kind && (earlier.Verb != record.Added || e.Verb == record.Added || by != record.Never)
		}), e)
	}
	for _, e := range changes[max(len(changes)-most, 0):] {
		told = append(told, s.explainWork(e)...)
	}
	return told
}

// lastPass tells how the reconciler left things: its last pass on the key of another or, if
// that is nil, one that failed as the breach says, or else its last of all. It reports whether
// that was only a poll, which has no cause worth following.
func (t *trail) lastPass(breach, like *record.Event) (polled bool) {
	before := t.Events[:breach.ID]
	pass := last(before, func(e *record.Event) bool { return e.Type == record.Reconcile && (like == nil || e.Name == like.Name) })
	if failed := last(before, func(e *record.Event) bool {
		return e.Type == record.Done && e.Error != "" && strings.HasSuffix(breach.Text, e.Error)
	}); failed != nil && t.Event(failed.Pass) != nil {
		pass = t.Event(failed.Pass)
	}
	if pass == nil {
		t.links = append(t.links, Link{At: breach.At, Text: "Nothing had been reconciled."})
		return false
	}
	which := "The last pass"
	if t.metric(record.Reconciles) > float64(count(t.Events, t.own(record.Reconcile))) {
		which = "The last pass that the recording kept"
	}
	if t.told[pass.ID] {
		t.add(pass, fmt.Sprintf("%s on %s was the one above.", which, pass.Name))
		return false
	}
	t.add(pass, fmt.Sprintf("%s on %s began here. %s", which, pass.Name, t.ending(pass)))
	if wake := t.Event(pass.Cause); wake != nil && wake.Reason == record.Requeue {
		t.account(pass, pass)
		return true
	}
	t.retrace(pass, true)
	return false
}

// ending says what a pass wrote, and what it asked for.
func (t *trail) ending(pass *record.Event) string {
	steps, wrote := t.steps(pass), "It changed nothing"
	if changes := t.changesOf(pass); len(changes) > 0 {
		wrote = "It made " + t.nameDeeds(changes)
	}
	done := last(steps, func(e *record.Event) bool { return e.Type == record.Done && e.Pass == pass.ID })
	if done == nil {
		return wrote + ", and never ended."
	}
	timer := first(t.during(gap{from: done.At, to: done.At}), func(e *record.Event) bool { return e.Type == record.Enqueue && e.Cause == done.ID && e.Wait > 0 })
	switch {
	case done.Error != "":
		return wrote + ", and failed."
	case timer != nil:
		return fmt.Sprintf("%s, and asked for another in %s.", wrote, timer.Wait)
	default:
		return wrote + ", and returned no error and no requeue."
	}
}

// otherFaults names those that no chain has led to, each with the first harm that it did.
func (t *trail) otherFaults(breach *record.Event) {
	named := map[int]bool{}
	for i := range t.Events[:breach.ID] {
		e := &t.Events[i]
		if !isFault(e) || named[e.Entry] {
			continue
		}
		if named[e.Entry] = true; t.told[e.ID] {
			continue
		}
		t.add(e, tellFault(e))
		switch hit := first(t.Events[e.ID:breach.ID], func(h *record.Event) bool {
			return h.Fault == e.ID && h.Type != record.Cache || h.Cause == e.ID && h.Type == record.Crash
		}); {
		case hit == nil:
		case hit.Type == record.Crash:
			t.crash(hit)
		case hit.Type == record.Reply:
			t.add(hit, t.tellFailure(hit))
		default:
			t.add(hit, t.tell(hit, true))
		}
	}
}

func isFault(e *record.Event) bool { return e.Type == record.Action && e.Name != record.StepAction }

func tellFault(action *record.Event) string { return "The fault: " + action.Text + "." }
