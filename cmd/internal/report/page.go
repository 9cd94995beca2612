package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// maxName is the most columns that a lane's name takes beside a chart or over
// a column.
const maxName = 20

func shortLane(name string) string { return term.Shorten(term.Clean(name), maxName) }

// nameWidth returns the width of a column of lanes' names.
func nameWidth(r *record.Recording) (width int) {
	for i := range r.Lanes {
		width = max(width, min(term.Width(term.Clean(r.Lanes[i].Name)), maxName))
	}
	return width
}

// Page prints a run for a person: what happened, how each lane responded, and why.
func Page(p *term.Page, r *record.Recording) {
	title(p, r)
	printTimeline(p, r)
	charts(p, r, func(lane int) record.Verdict { return r.Lanes[lane].Summary.Verdict })
	metrics(p, r)
	alerts(p, r)
	gaps(p, r)
	p.Line()
	for i := range r.Lanes {
		l := &r.Lanes[i]
		p.Hang(Mark(p, l.Summary.Verdict)+" ", 2, term.Plain, l.Name+": "+l.Summary.String()+".")
	}
	expectations(p, r)
}

// Mark returns a verdict's symbol, in its colour.
func Mark(p *term.Page, v record.Verdict) string { return p.Paint(VerdictStyle(v), v.Mark()) }

// VerdictStyle returns the colour of a verdict.
func VerdictStyle(v record.Verdict) term.Style {
	switch v {
	case record.Failed:
		return term.Bad
	case record.Degraded:
		return term.Warn
	default:
		return term.Good
	}
}

// mark is the symbol of a check that can only pass or fail.
func mark(p *term.Page, failed bool) string {
	if failed {
		return Mark(p, record.Failed)
	}
	return Mark(p, record.OK)
}

// heading prints a scenario's title, and under it some facts and what --set changed.
func heading(p *term.Page, title string, changes []string, facts ...string) {
	if len(changes) > 0 {
		facts = append(facts, "with "+decl.And(changes))
	}
	p.Para(0, term.Bold, title)
	p.Para(0, term.Dim, strings.Join(facts, ", "))
}

func title(p *term.Page, r *record.Recording) {
	facts := r.Duration.Exact()
	if r.Start != nil {
		facts += " from " + r.Short(0)
	}
	if r.Title != "" {
		facts = r.Name + ", " + facts
	}
	heading(p, cmp.Or(r.Title, r.Name), r.Changes, facts, fmt.Sprint("seed ", r.Seed))
}

func expectations(p *term.Page, r *record.Recording) {
	total := 0
	var misses []string
	for i := range r.Lanes {
		l := &r.Lanes[i]
		total += len(l.Expectations)
		for _, e := range unmet(l) {
			misses = append(misses, l.Name+": "+describeUnmet(r, l, e))
		}
	}
	if total == 0 {
		return
	}
	p.Line()
	switch {
	case len(misses) == 0:
		p.Line(p.Paint(term.Good, "expect: "), fmt.Sprintf("%d of %d met.", total, total))
	case len(r.Changes) > 0:
		p.Para(0, term.Plain, fmt.Sprintf("expect: %d of %d changed under --set, which is not a failure.", len(misses), total))
	default:
		p.Line(p.Paint(term.Bad, "expect: FAILED"), fmt.Sprintf(", %d of %d not met.", len(misses), total))
	}
	for _, m := range misses {
		p.Hang("  ", 2, term.Plain, m)
	}
}

// unmet returns the expectations that a lane did not meet.
func unmet(l *record.Lane) []record.Expectation {
	return slices.DeleteFunc(slices.Clone(l.Expectations), func(e record.Expectation) bool { return e.OK })
}

// valueStyle marks a lane's value of a metric if it missed an expectation.
func valueStyle(l *record.Lane, metric string, otherwise term.Style) term.Style {
	if slices.ContainsFunc(unmet(l), func(e record.Expectation) bool { return e.Metric == metric }) {
		return term.Warn
	}
	return otherwise
}

// describeUnmet describes an expectation that was not met.
func describeUnmet(r *record.Recording, l *record.Lane, e record.Expectation) string {
	got := "[" + strings.Join(slices.Sorted(slices.Values(l.Broken())), ", ") + "]"
	if e.Metric == record.Violates && len(r.Changes) == 0 {
		return describeViolations(l, e)
	}
	if i := r.MetricIndex(e.Metric); i >= 0 {
		unit := r.Metrics[i].Unit
		got = e.Got.Format(unit)
		if slices.Contains(strings.Fields(e.Want), got) { // rounding would hide the difference
			got = e.Got.Exact(unit)
		}
	}
	if len(r.Changes) > 0 {
		return fmt.Sprintf("%s was %s, now %s", e.Metric, e.Want, got)
	}
	return fmt.Sprintf("%s is %s, expected %s", e.Metric, got, e.Want)
}

// describeViolations compares the invariants that a lane broke with those that it was expected to break.
func describeViolations(l *record.Lane, e record.Expectation) string {
	broken := slices.Sorted(slices.Values(l.Broken()))
	got := "it broke no invariant"
	if len(broken) == 1 {
		got = "it broke the invariant " + broken[0]
	} else if len(broken) > 1 {
		got = "it broke the invariants " + strings.Join(broken, ", ")
	}
	if want := strings.Trim(e.Want, "[]"); want != "" {
		return got + ", but was expected to break " + want
	}
	return got + ", but was expected to break none"
}
