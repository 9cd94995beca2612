package why

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/record"
)

// deletion tells what became of the only cluster, if it was deleted and not made again.
func (s *story) deletion() *finding {
	edit := s.Event(s.setpoint[len(s.setpoint)-1].Cause)
	if edit == nil || edit.Kind != record.SpecKind || s.setpoint.At(s.End) != 0 || s.Version(edit.Version) == nil {
		return nil
	}
	if v := s.Version(edit.Version); !v.Gone && !v.Terminating {
		return nil
	}
	after, left := s.Events[edit.ID-1:], s.actuated.At(s.End)
	gone := first(after, func(e *record.Event) bool {
		return e.Type == record.Change && e.Kind == record.SpecKind && e.Verb == record.Deleted
	})
	collected := last(after, func(e *record.Event) bool { return e.Actor == record.Collector && s.moves[e.Version] != nil })
	failed := last(after, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" })
	asked := s.link(edit, s.tellChange(edit))
	switch {
	case gone == nil:
		return s.stillTerminating(edit, failed)
	case left > 0:
		cause := "nothing refers them to the cluster as their owner, so the garbage collector left them"
		if first(after, func(e *record.Event) bool {
			return e.Actor == record.Collector && e.Kind == record.PodKind && s.moves[e.Version] == nil && s.isStaying(e)
		}) != nil {
			cause = "it was deleted with its dependents orphaned"
		} else if collected != nil {
			cause = "they were made again as fast as the garbage collector deleted them"
		}
		summary := record.Summary{Outcome: "left " + record.Plural(int(left), "Pod") + " behind", Cause: cause}
		return &finding{summary, func() []Explanation {
			return []Explanation{{"Why do Pods outlive their cluster?", []Link{asked, {At: s.End, Text: "The Pods stayed: " + cause + "."}}}}
		}}
	case failed != nil && failed == last(after, s.own(record.Done)):
		errors := count(after, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" })
		summary := record.Summary{Failed: true, Outcome: "still retrying a cluster that is gone", Cause: fmt.Sprintf("%s ended in %s", passes(errors), failed.Error)}
		return &finding{summary, func() []Explanation {
			return []Explanation{{"Why is it still retrying?", []Link{asked, s.link(failed, fmt.Sprintf("The last of %s failed with %s, and backed off again. Only a pass that succeeds forgets a key.", passes(errors), failed.Error))}}}
		}}
	case collected != nil:
		summary := record.Summary{Outcome: "left nothing behind", Cause: fmt.Sprintf("the garbage collector deleted its Pods %s after the cluster", collected.At-edit.At)}
		return &finding{summary, s.chainOf("What deleted the Pods?", collected)}
	default:
		return nil
	}
}

// isStaying reports whether a change left its object neither terminating nor gone.
func (s *story) isStaying(change *record.Event) bool {
	v := s.Version(change.Version)
	return v != nil && !v.Terminating && !v.Gone
}

func (s *story) stillTerminating(edit, failed *record.Event) *finding {
	f := &finding{record.Summary{Outcome: "the cluster has been terminating since " + s.run.When(edit.At)}, s.chainOf("Why is the cluster still terminating?", edit)}
	if v := s.violation(record.Converges); v != nil {
		f.Cause = v.Detail
	}
	if failed != nil {
		f.Cause, f.explain = "its passes fail with "+failed.Error, s.chainOf("Why is the cluster still terminating?", failed)
	}
	return f
}
