package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// Submission is a script submitted for an exercise, with its grade.
type Submission struct {
	Exercise *exercises.Exercise
	Script   string
	// RunError is the reason that the script could not be run, or nil.
	RunError error
	exercises.Grade
	Saved
}

// Passed reports whether the script ran and passed.
func (h *Submission) Passed() bool { return h.RunError == nil && h.Grade.Passed() }

// verdict returns a clause that follows the script's name, such as "passes".
func (h *Submission) verdict() string {
	switch {
	case h.RunError != nil:
		return "cannot be run"
	case h.Interrupted:
		return "was not graded: the check was interrupted"
	case h.Failure == nil:
		return "passes"
	case h.Search != nil:
		return "fails: under added faults it " + explore.Headline(h.Search.Example.Violation)
	default:
		failed := slices.DeleteFunc(slices.Clone(h.Runs), (*record.Recording).Passed)
		return fmt.Sprintf("fails %d of %d scenarios", len(failed), len(h.Exercise.Scenarios))
	}
}

func (h *Submission) mark(p *term.Page) string {
	if h.Interrupted {
		return "-"
	}
	return mark(p, !h.Passed())
}

// GradePage prints how a script did in each scenario and in the search, and explains its first failure.
func GradePage(p *term.Page, h *Submission) {
	p.Hang(h.mark(p)+" ", 2, term.Bold, h.Script+" "+h.verdict()+".")
	if len(h.Runs) > 0 {
		p.Line()
	}
	for _, r := range h.Runs {
		p.Hang("  "+mark(p, !r.Passed())+" ", 4, term.Plain, r.Title)
	}
	if s := h.Search; s != nil && !h.Interrupted {
		p.Hang("  "+mark(p, s.Example != nil)+" ", 4, term.Plain, record.Plural(s.Made(), "trial")+" with "+decl.And(faultsOf(s)))
	}
	switch f := h.Failure; {
	case f == nil:
	case h.Search != nil:
		p.Line()
		printFinding(p, h.Search)
	default:
		p.Line()
		failedRun(p, f.Run)
	}
}

// faultsOf names the fault classes of a search or, if there are many, their groups.
func faultsOf(s *explore.Report) (names []string) {
	const few = 3
	for _, c := range s.Coverage {
		if len(s.Coverage) <= few {
			names = append(names, c.Class.Doc())
		} else if !slices.Contains(names, c.Class.Group()) {
			names = append(names, c.Class.Group())
		}
	}
	if len(s.Coverage) > few {
		names[0] = "faults in " + names[0]
	}
	return names
}

func failedRun(p *term.Page, r *record.Recording) {
	l := &r.Lanes[0]
	p.Hang(mark(p, true)+" ", 2, term.Bold, r.Title)
	if l.Stopped == "" || len(firedEntries(r)) > 0 { // otherwise it would say that nothing happens in the scenario
		printTimeline(p, r)
	}
	p.Line()
	if l.ScriptFailure != nil {
		p.Para(2, term.Plain, fmt.Sprintf("%s was stopped at %s: it %s", l.Name, r.When(l.End), l.Stopped))
		Traceback(p, l.ScriptFailure)
		return
	}
	p.Para(2, term.Plain, l.Name+": "+l.Summary.String()+".")
	p.Line()
	for _, e := range unmet(l) {
		p.Hang("  - ", 4, term.Plain, describeUnmet(r, l, e)+"."+metricDefinition(r, e.Metric))
	}
	Explanations(p, r.Clock, whyFailed(r))
}

// metricDefinition returns the definition of a counter, whose name may be new to a learner. A signal's metric needs no
// definition.
func metricDefinition(r *record.Recording, metric string) string {
	if i := r.MetricIndex(metric); i >= 0 && r.Metrics[i].Signal == "" {
		first, _, _ := strings.Cut(r.Metrics[i].Doc, ". ")
		return " (" + strings.TrimSuffix(first, ".") + ".)"
	}
	return ""
}

// whyFailed explains a failed run. It returns nil if the lane only exceeded an effort metric, because the
// explanation would be about the lane's slowest recovery, which is not the problem.
func whyFailed(r *record.Recording) []diagnosis.Explanation {
	l := &r.Lanes[0]
	wrong := func(e record.Expectation) bool {
		i := r.MetricIndex(e.Metric)
		return !e.OK && (i < 0 || !r.Metrics[i].Effort)
	}
	if l.ScriptFailure != nil || l.Stopped == "" && !slices.ContainsFunc(l.Expectations, wrong) {
		return nil
	}
	return diagnosis.Of(r, l).Explain()
}

// GradeSummary prints a one-line result for each submitted script.
func GradeSummary(p *term.Page, submissions []Submission) {
	passed := slices.DeleteFunc(slices.Clone(submissions), func(h Submission) bool { return !h.Passed() })
	p.Para(0, term.Bold, fmt.Sprintf("%s: %d of %d passed.", submissions[0].Exercise.Name, len(passed), len(submissions)))
	for i := range submissions {
		h := &submissions[i]
		p.Hang("  "+h.mark(p)+" ", 4, term.Plain, h.Script+" "+h.verdict()+".")
	}
}
