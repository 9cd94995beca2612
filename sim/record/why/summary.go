package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Summarize sums a lane up in one sentence.
func Summarize(r *record.Recording, l *record.Lane) record.Summary {
	if r.Trial != nil {
		return newStory(r, l).summarizeTrial()
	}
	summary := summarize(r, withoutBounds(r, l))
	if broken := boundsBroken(r, l); broken != "" {
		summary.Failed, summary.Outcome = true, "broke "+broken+"; "+summary.Outcome
	}
	summary.Alerts = alerted(r, l)
	if summary.Cause == "" && len(l.Violations) > 0 {
		summary.Cause = l.Violations[0].Detail
	}
	return summary
}

func summarize(r *record.Recording, l *record.Lane) record.Summary {
	s := newStory(r, l)
	switch {
	case l.Stopped != "":
		return record.Summary{Failed: true, Outcome: "stopped at " + r.When(l.End), Cause: s.whyStopped()}
	case r.IsLinear():
		return s.summarizeRegulation()
	case s.isAboutCloud():
		return s.summarizeCloud()
	case s.otherLoop() != nil:
		return s.otherLoop().Summary
	case s.isAboutFleet():
		return s.summarizeFleet()
	case s.isAboutVolumes():
		return s.summarizeVolumes()
	case s.isAboutScaling():
		return s.summarizeScaling()
	case s.isAboutDatabase():
		return s.summarizeDatabase()
	}
	if f := s.pattern(); f != nil {
		return f.Summary
	}
	gaps := s.gaps()
	stuck := len(gaps) > 0 && gaps[len(gaps)-1].open
	summary := record.Summary{Failed: stuck || len(l.Violations) > 0}
	switch misstep := s.misstep(l.MeasuredFrom); {
	case stuck:
		summary.Outcome, summary.Cause = s.stuck(), s.whyStuck(gaps[len(gaps)-1])
	case misstep != nil && (s.passedFinalSetpoint() || s.metric("doubleCreates") > 0):
		summary.Outcome, summary.Cause = s.overshot(misstep), s.whyMisstep(misstep)
	case len(gaps) > 0:
		worst := slices.MaxFunc(gaps, func(a, b gap) int { return cmp.Compare(a.to-a.from, b.to-b.from) })
		summary.Outcome, summary.Cause = s.recovered(gaps, worst), s.howClosed(worst)
	default:
		summary.Outcome, summary.Cause = s.held(), cmp.Or(s.earlierMisstep(), s.hiddenLoss(), s.restraint(s.Events))
	}
	if !stuck && slices.Contains(l.Broken(), record.GoesQuiet) {
		summary.Outcome += ", and was still busy at the end"
	}
	return summary
}

// passedFinalSetpoint reports whether the count went beyond the setpoint that the run ends with.
func (s *story) passedFinalSetpoint() bool {
	least, greatest := s.actuated.Range(s.MeasuredFrom, s.End)
	want := s.setpoint.At(s.End)
	if want < s.actuated.At(s.MeasuredFrom) {
		return least < want
	}
	return greatest > want
}

// of names the output where it is not the usual one.
func (s *story) of() string {
	if s.run.Output == actuated {
		return ""
	}
	return " " + s.run.Output
}

func (s *story) stuck() string {
	have, want := s.output.At(s.End), s.setpoint.At(s.End)
	verb := "stuck at"
	if slices.Contains(s.Broken(), record.GoesQuiet) {
		verb = "still moving, at"
	}
	if have > want {
		return fmt.Sprintf("%s %s%s, %s too many", verb, record.Number(have), s.of(), record.Number(have-want))
	}
	return fmt.Sprintf("%s %s of %s%s", verb, record.Number(have), record.Number(want), s.of())
}

func (s *story) overshot(misstep *record.Event) string {
	back, again := s.backAfter(misstep)
	least, greatest := s.actuated.Range(misstep.At, s.End)
	if again { // a later setpoint may lie further out, and reaching that is no overshoot
		least, greatest = s.actuated.Range(misstep.At, back)
	}
	var outcome string
	// Overshoot is in the direction of the step, as in the metric.
	switch up, stepDown := misstep.Verb == record.Added, s.setpoint.At(s.End) < s.setpoint.At(s.MeasuredFrom-1); {
	case up && stepDown:
		outcome = "rose to " + record.Number(greatest)
	case up:
		outcome = "overshot to " + record.Number(greatest)
	case stepDown:
		outcome = "overshot down to " + record.Number(least)
	default:
		outcome = "fell to " + record.Number(least)
	}
	want := record.Number(s.setpoint.At(s.End))
	if settling := s.metric(actuated + ".settlingTime"); !math.IsInf(settling, 1) {
		if again {
			return fmt.Sprintf("%s, and was back at %s by %s", outcome, record.Number(s.setpoint.At(back)), s.run.When(back))
		}
		return fmt.Sprintf("%s, and took %s to settle at %s", outcome, record.FromSeconds(settling), want)
	}
	return outcome + ", and never settled at " + want
}

// backAfter returns when the gap of a misstep closed, and whether a later action opened
// another: the settling time then says nothing of the misstep.
func (s *story) backAfter(misstep *record.Event) (back record.Time, again bool) {
	gaps := s.gaps()
	if len(gaps) < 2 {
		return 0, false
	}
	action := last(s.Events, func(e *record.Event) bool { return e.Type == record.Action && e.At <= gaps[len(gaps)-1].from })
	for _, g := range gaps {
		later := s.misstep(g.from)
		strayed := later != nil && later.At <= g.to
		if s.setpoint.At(g.to) != s.setpoint.At(g.to-1) { // the setpoint came to the lane, which is no return
			continue
		}
		if action != nil && g.to >= misstep.At && g.to < action.At && (strayed || !again) {
			back, again = g.to, true
		}
	}
	return back, again
}

func (s *story) recovered(gaps []gap, worst gap) string {
	took, want := worst.to-worst.from, record.Number(s.setpoint.At(worst.to))+s.of()
	switch {
	case len(gaps) > 1:
		return fmt.Sprintf("closed %d gaps, the slowest in %s", len(gaps), took)
	case s.setpoint.At(worst.from-1) == s.setpoint.At(worst.to) && worst.from > 0:
		return fmt.Sprintf("back at %s after %s", want, took)
	case worst.from-s.MeasuredFrom >= record.Late: // the table's settling time starts earlier
		return fmt.Sprintf("reached %s after %s, counting from %s", want, took, s.run.When(worst.from))
	default:
		return fmt.Sprintf("reached %s after %s", want, took)
	}
}

func (s *story) held() string {
	level := record.Number(s.output.At(s.End)) + s.of()
	if least, greatest := s.output.Range(0, s.End); least == greatest {
		return "held at " + level + " throughout"
	}
	if least, greatest := s.output.Range(s.MeasuredFrom, s.End); least == greatest {
		return fmt.Sprintf("held at %s from %s on", level, s.run.When(s.MeasuredFrom))
	}
	return "followed the setpoint to " + level + " with no delay"
}

// earlierMisstep mentions a surplus that came and went before the metrics began.
func (s *story) earlierMisstep() string {
	if misstep := s.misstep(0); misstep != nil && s.metric("doubleCreates") > 0 {
		return fmt.Sprintf("earlier, at %s, %s", s.run.When(misstep.At), s.whyMisstep(misstep))
	}
	return ""
}

// hiddenLoss mentions instances that were down while the output showed nothing.
func (s *story) hiddenLoss() string {
	serving := s.run.Series(s.Lane, felt)
	for i := 1; i < len(serving); i++ {
		if p := serving[i]; p.At >= s.MeasuredFrom && p.Value < serving[i-1].Value && p.Value < s.setpoint.At(p.At) {
			return fmt.Sprintf("but at %s serving fell to %s (chart it with signal: serving)", s.run.When(p.At), record.Number(p.Value))
		}
	}
	return ""
}

func (s *story) whyStopped() string {
	if passes := s.metric("reconciles"); passes > 1000 && s.ScriptFailure == nil {
		return fmt.Sprintf("it %s, in %s passes", s.Stopped, record.Number(passes))
	}
	return "it " + s.Stopped
}
