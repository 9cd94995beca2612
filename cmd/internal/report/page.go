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

func laneName(l *record.Lane) string { return term.Shorten(term.Clean(l.Name), maxName) }

// nameWidth returns the width of a column of lanes' names.
func nameWidth(r *record.Recording) (width int) {
	for i := range r.Lanes {
		width = max(width, min(term.Width(term.Clean(r.Lanes[i].Name)), maxName))
	}
	return width
}

// Page prints a run for a person: what happened, how each lane answered, and why.
func Page(p *term.Page, r *record.Recording) {
	title(p, r)
	happenings(p, r)
	charts(p, r)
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

func title(p *term.Page, r *record.Recording) {
	facts := r.Duration.Exact()
	if r.Start != nil {
		facts += " from " + r.Short(0)
	}
	facts += fmt.Sprint(", seed ", r.Seed)
	if r.Title != "" {
		facts = r.Name + ", " + facts
	}
	if len(r.Changes) > 0 {
		facts += ", with " + decl.And(r.Changes)
	}
	p.Para(0, term.Bold, cmp.Or(r.Title, r.Name))
	p.Para(0, term.Dim, facts)
}

func expectations(p *term.Page, r *record.Recording) {
	total := 0
	var misses []string
	for i := range r.Lanes {
		l := &r.Lanes[i]
		total += len(l.Expectations)
		for _, e := range l.Expectations {
			if !e.OK {
				misses = append(misses, l.Name+": "+miss(r, l, e))
			}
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
		p.Para(0, term.Plain, fmt.Sprintf("expect: %d of %d changed under --set, which fails nothing.", len(misses), total))
	default:
		p.Line(p.Paint(term.Bad, "expect: FAILED"), fmt.Sprintf(", %d of %d not met.", len(misses), total))
	}
	for _, m := range misses {
		p.Hang("  ", 2, term.Plain, m)
	}
}

// miss words an expectation that was not met.
func miss(r *record.Recording, l *record.Lane, e record.Expectation) string {
	got := "[" + strings.Join(slices.Sorted(slices.Values(l.Broken())), ", ") + "]"
	if i := r.MetricIndex(e.Metric); i >= 0 {
		unit := r.Metrics[i].Unit
		if got = e.Got.Format(unit); slices.Contains(strings.Fields(e.Want), got) { // rounding would hide the difference
			got = e.Got.Exact(unit)
		}
	}
	if len(r.Changes) > 0 {
		return fmt.Sprintf("%s was %s, now %s", e.Metric, e.Want, got)
	}
	return fmt.Sprintf("%s is %s, want %s", e.Metric, got, e.Want)
}
