package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// finding is a lane's sentence with its explanation, for a story that is not about
// a count of Pods.
type finding struct {
	record.Summary
	explain func() []Explanation
}

// pattern returns the first such story that a lane has, or nil.
func (s *story) pattern() *finding {
	if s.IsFleet() {
		return s.fleetPattern()
	}
	return s.firstFinding(s.spinning, s.lostFinalizer, s.deletion, s.hotLoop, s.misreported, s.guarded)
}

func (s *story) firstFinding(finders ...func() *finding) *finding {
	for _, find := range finders {
		if f := find(); f != nil {
			f.Failed = f.Failed || len(s.Violations) > 0
			return f
		}
	}
	return nil
}

// chainOf explains an event under a question.
func (s *story) chainOf(question string, e *record.Event) func() []Explanation {
	return func() []Explanation { return []Explanation{{question, s.chain(e)}} }
}

func (s *story) isConflict(e *record.Event) bool {
	return s.own(record.Reply)(e) && e.Error == "Conflict"
}

// overtaking returns the other's write that made a pass's copy of the cluster stale, or nil.
func (s *story) overtaking(pass *record.Event) *record.Event {
	read := first(s.steps(pass), func(e *record.Event) bool {
		return e.Pass == pass.ID && e.Type == record.Read && e.Kind == record.SpecKind && len(e.Read.Versions) == 1
	})
	if read == nil {
		return nil
	}
	return first(s.Events, func(e *record.Event) bool {
		return e.Type == record.Change && e.Kind == read.Kind && e.Name == read.Name && e.Version > read.Read.Versions[0] && e.Actor != pass.Actor
	})
}

// staleness tells how a pass came to write from a stale copy.
func (s *story) staleness(pass *record.Event) []Link {
	other := s.overtaking(pass)
	if other == nil {
		return nil
	}
	links := []Link{s.link(pass, pass.Actor+" had read its copy in the pass that began then."), s.link(other, "That copy went stale: "+s.tellChange(other))}
	if slow := first(s.steps(pass), func(e *record.Event) bool { return e.Pass == pass.ID && e.Fault != 0 }); slow != nil {
		links = append(links, s.faults([]record.ID{slow.Fault}, nil)...)
	}
	return links
}

// spinning finds a pass that is refused again and again, and never ends.
func (s *story) spinning() *finding {
	const many = 20
	refused := last(s.Events, s.isConflict)
	if !(s.metric("conflicts") >= many) || refused == nil || s.Event(refused.Pass) == nil {
		return nil
	}
	pass := s.Event(refused.Pass)
	steps := s.steps(pass)
	if end := steps[len(steps)-1]; end.Type == record.Done || end.Type == record.Crash || count(steps, s.isConflict) < many {
		return nil
	}
	summary := record.Summary{
		Failed: true, Outcome: "stuck in the pass that began at " + s.run.When(pass.At),
		Cause: fmt.Sprintf("it sent the same stale copy %s, and each was a Conflict", times(int(s.metric("conflicts")))),
	}
	return &finding{summary, func() []Explanation {
		links := append(s.staleness(pass), s.link(first(steps, s.isConflict), "Its "+refused.Verb+" failed with Conflict, and it sent that copy again."),
			Link{At: s.End, Text: "It never read again, so it was refused to the end, and took no other event."})
		slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.At, b.At) })
		return []Explanation{{"Why did the pass at " + s.run.Stamp(pass.At) + " never end?", links}}
	}}
}

func (s *story) lostFinalizer() *finding {
	v := s.violation(record.NoLostFinalizer)
	if v == nil || s.Event(v.Event) == nil || s.Event(s.Event(v.Event).Cause) == nil {
		return nil
	}
	breach := s.Event(v.Event)
	write := s.Event(breach.Cause)
	pass := s.passOf(write)
	if pass == nil {
		return nil
	}
	summary := record.Summary{Outcome: "lost a finalizer at " + s.run.When(v.At), Cause: s.who(pass) + " replaced the whole list from a stale copy, with nothing to refuse it"}
	if other := s.overtaking(pass); other != nil {
		summary.Cause = fmt.Sprintf("%s replaced the whole list from a copy that lacked the write of %s, and was not refused", s.who(pass), other.Actor)
	}
	return &finding{summary, func() []Explanation {
		return []Explanation{{s.question(breach), append([]Link{s.link(breach, s.tell(breach, true)), s.link(write, s.tellChange(write))}, s.staleness(pass)...)}}
	}}
}

// guarded sums up a lane that is charted by its finalizers, and lost none.
func (s *story) guarded() *finding {
	list := s.run.Series(s.Lane, record.Finalizers)
	if s.charted != record.Finalizers || len(s.Violations) > 0 {
		return nil
	}
	f := &finding{record.Summary{Outcome: "ended with " + record.Plural(int(list.At(s.End)), "finalizer")}, func() []Explanation { return nil }}
	if refused := first(s.Events, s.isConflict); refused != nil {
		f.Cause = fmt.Sprintf("its %s at %s was a Conflict, so it read again", refused.Verb, s.run.When(refused.At))
	}
	if change := s.Event(list[len(list)-1].Cause); change != nil {
		f.explain = s.chainOf("What led to the last change of the finalizers?", change)
	}
	return f
}
