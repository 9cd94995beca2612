package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Summarize sums the lane up in one sentence: its worst finding, and the cause of that.
func (d *Diagnosis) Summarize() record.Summary {
	s := record.Summary{Verdict: d.Verdict(), Alerts: d.alertsFired()}
	worst := d.Worst()
	var broken, missed []string
	for _, f := range d.Findings {
		switch {
		case f.Code == record.Objective:
			missed = append(missed, f.Detail)
		case isLimit(f) && f != worst:
			broken = append(broken, f.Detail)
		}
	}
	s.Missed = strings.Join(missed, "; ")
	if worst == nil || worst.Code == record.Objective {
		s.Outcome, s.Cause = d.healthyOutcome(), cmp.Or(d.averted(), d.firstNotableAction())
		return s
	}
	s.Outcome, s.Cause = join(", ", d.Outcome(worst), d.trigger(worst)), d.Cause(worst)
	if broken != nil {
		s.Outcome = decl.And(broken) + "; " + s.Outcome
	}
	if f := d.second(worst); f != nil {
		s.Also = cmp.Or(f.Subject, "it") + " also " + f.Detail + d.tally(f)
	} else {
		s.Also = worst.Context
	}
	// The safeguard is what distinguishes this lane from a lane that was harmed.
	if _, routine := d.longestWaits(worst); d.unharmed() && (!routine || worst.Harm == record.Unavailable || worst.Because != "") {
		safeguard, _ := d.markedSafeguard()
		s.Also = join("; ", s.Also, safeguard)
	}
	return s
}

// Outcome describes a finding, with its cluster and the number of similar
// findings.
func (d *Diagnosis) Outcome(f *record.Finding) string {
	return strings.TrimSpace(f.Subject+" "+f.Detail) + d.tally(f)
}

func (d *Diagnosis) tally(f *record.Finding) string {
	larger := slices.ContainsFunc(d.Findings, func(other *record.Finding) bool { return other.Code == f.Code && other.Size > f.Size })
	switch {
	case f.ForAll, f.Harm == record.Drift && !f.Open() && f.Size < record.Late.Seconds():
		return ""
	case f.CountOpen > 1 && f.Open():
		return fmt.Sprintf(" (one of %d similar cases)", f.CountOpen)
	case f.Count <= 1 || f.Open():
		return ""
	case larger:
		return fmt.Sprintf(" (one of %d similar cases)", f.Count)
	case f.Harm == record.Hazard || !f.Unit.IsTime() && f.Total == f.Size*float64(f.Count):
		return " (this happened " + record.Times(f.Count) + ")"
	case f.Harm == record.Unavailable:
		return fmt.Sprintf(" (the longest of %d, %s in total)", f.Count, record.FromSeconds(f.Total))
	case f.Harm == record.DataLoss:
		return fmt.Sprintf(" (the largest of %d losses, %s in total)", f.Count, record.Number(f.Total))
	case f.Unit.IsTime() && f.Count >= 10:
		return fmt.Sprintf(" (the longest of %d, with a mean of %s)", f.Count, record.FromSeconds(f.Total/float64(f.Count)))
	case f.Unit.IsTime():
		return fmt.Sprintf(" (the longest of %d)", f.Count)
	default:
		return fmt.Sprintf(" (the largest of %d)", f.Count)
	}
}

// healthyOutcome is the outcome of a lane that has no findings.
func (d *Diagnosis) healthyOutcome() string {
	series := d.run.Series(d.lane, d.run.Output)
	if d.lane.DefaultOutcome != "" || len(series) == 0 {
		return cmp.Or(d.lane.DefaultOutcome, "stayed at its setpoint throughout")
	}
	level := record.Value(series.At(d.lane.End)).Format(d.run.Unit(d.run.Output))
	if least, greatest := series.Range(0, d.lane.End); least == greatest {
		return fmt.Sprintf("held %s at %s throughout", d.run.Output, level)
	}
	return fmt.Sprintf("ended with %s at %s", d.run.Output, level)
}

// Cause says why a finding happened or, if no single action caused it, why it
// lasted. It may return "".
func (d *Diagnosis) Cause(f *record.Finding) string {
	mistake := d.lane.Event(f.Mistake)
	switch {
	case d.isPlainViolation(f) && mistake.Cause != 0:
		return join("; ", f.Because, d.mistake(f, d.lane.Event(mistake.Cause)))
	case f.Because != "" && d.harmfulCallOf(mistake) != nil && harmRank(f.Harm) <= harmRank(record.Hazard):
		return join("; ", f.Because, cmp.Or(d.harmfulCallOf(mistake).frozen(), d.repeated(mistake)))
	case f.Because != "":
		return f.Because
	case mistake != nil:
		if f.Open() && f.Harm == record.Excess {
			return join(", and ", d.mistake(f, mistake), d.lastWait(f))
		}
		return cmp.Or(d.mistake(f, mistake), f.Otherwise)
	}
	waited, routine := d.longestWaits(f)
	if !routine || f.Harm == record.Unavailable {
		return waited
	}
	return join("; ", waited, cmp.Or(d.averted(), d.closer(f)))
}

// trigger names the timeline entry or command that led to an outage, or to a
// mistake that has no better explanation. It returns "" for other findings.
func (d *Diagnosis) trigger(f *record.Finding) string {
	e := d.lane.Event(f.Mistake)
	switch {
	case e == nil && (f.Harm == record.Unavailable || f.Harm == record.Drift && f.Landmarks == nil && d.recoveredByItself(f)):
		e = d.lane.Event(f.Opened)
	case e == nil || f.Because != "" || d.mistake(f, e) != "":
		return ""
	}
	for ; e != nil; e = d.lane.Event(e.Cause) {
		at := " at " + d.run.When(e.At)
		if f.Open() && f.Harm == record.Unavailable && e.At == f.From {
			at = "" // the outcome already gives the time
		}
		switch {
		case e.Type == record.Action:
			return "after “" + e.Text + "”" + at
		case e.Type == record.Call && e.IsWrite():
			return "after " + d.callNoun(e) + at
		}
	}
	return ""
}

// recoveredByItself reports whether a finding ended in the ordinary way, without a
// reconcile.
func (d *Diagnosis) recoveredByItself(f *record.Finding) bool {
	waited, routine := d.longestWaits(f)
	reconcile := d.lane.Ancestor(d.lane.Event(f.Closed), record.Reconcile)
	return !f.Open() && f.Closed != 0 && routine && waited != "" && (reconcile == nil || reconcile.At < f.From)
}

// closer says what woke the reconcile that ended a finding, if that came at once, or returns "".
func (d *Diagnosis) closer(f *record.Finding) string {
	reconcile := d.lane.Ancestor(d.lane.Event(f.Closed), record.Reconcile)
	if reconcile == nil || reconcile.At < f.From || reconcile.At-f.From > record.FromSeconds(1) {
		return ""
	}
	text := d.waker(reconcile) + " triggered " + d.whose(reconcile) + " reconcile"
	if slices.ContainsFunc(d.steps(reconcile), func(e *record.Event) bool {
		return e.Type == record.Read && e.Reason == record.FromServer && e.Name == ""
	}) {
		return text + ", which read from the API server"
	}
	return text
}

func join(separator string, clauses ...string) string {
	var text string
	for _, c := range clauses {
		if text != "" && c != "" {
			text += separator
		}
		text += c
	}
	return text
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
