package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// withoutBounds returns a lane with only the violations of built-in invariants. Those
// decide which story is told, and a bound, which may be on anything, must not.
func withoutBounds(r *record.Recording, l *record.Lane) *record.Lane {
	own := func(v record.Violation) bool { return r.Bound(v.Invariant) != nil }
	if !slices.ContainsFunc(l.Violations, own) {
		return l
	}
	rest := *l
	rest.Violations = slices.DeleteFunc(slices.Clone(l.Violations), own)
	return &rest
}

// asIfUnbounded is [withoutBounds] for a whole run, with the summary that it would have
// had. The stories take a failed summary for a failure of the kind that they tell.
func asIfUnbounded(r *record.Recording, l *record.Lane) *record.Lane {
	rest := withoutBounds(r, l)
	if rest != l {
		rest.Summary = Summarize(r, rest)
	}
	return rest
}

// withBounds adds the bounds that a lane broke to its story: first, unless something else broke sooner.
func withBounds(r *record.Recording, l *record.Lane, told []Explanation) []Explanation {
	var before, after []Explanation
	into := &before
	for _, v := range l.Violations {
		if r.Bound(v.Invariant) == nil {
			into = &after
		} else {
			*into = append(*into, explainBound(r, l, v))
		}
	}
	return slices.Concat(before, told, after)
}

// explainBound follows a breach back from the change that took its signal out of bounds.
func explainBound(r *record.Recording, l *record.Lane, v record.Violation) Explanation {
	s, b := newStory(r, l), r.Bound(v.Invariant)
	links := []Link{{v.At, v.Event, "The invariant broke: " + v.Detail + "."}}
	left := v.At - b.For
	switch series := r.Series(l, b.Signal); {
	case left == b.From && left > 0:
		links = append(links, Link{At: left, Text: b.Signal + " was out of bounds when they began to count."})
	case b.For > 0:
		links = append(links, Link{At: left, Text: b.Signal + " left its bounds."})
	case len(series) > 0 && !r.IsLinear():
		if p := series[series.Index(left)]; p.Slope != 0 && p.At < left {
			links = append(links, Link{At: p.At, Text: fmt.Sprintf("%s was %s, and moved steadily from there.", b.Signal, record.Value(p.Value).Format(r.Unit(b.Signal)))})
		}
	}
	// A linear plant's output sums all its past inputs, so no one event is its cause.
	if breach := s.Event(v.Event); breach != nil && b.Signal != record.Output {
		links = append(links, s.chain(breach)[1:]...)
	}
	return Explanation{askViolated(r.Clock, v.Invariant, v.At), links}
}

// boundsBroken words those that a lane broke, or returns "".
func boundsBroken(r *record.Recording, l *record.Lane) string {
	var broken []string
	for _, v := range l.Violations {
		if r.Bound(v.Invariant) != nil {
			broken = append(broken, v.Invariant+" at "+r.When(v.At))
		}
	}
	return decl.And(broken)
}
