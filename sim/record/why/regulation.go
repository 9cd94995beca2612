package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// This file is about a linear plant, whose story is in its signals.

// answer is how the output met one action, until the next.
type answer struct {
	action   *record.Event
	from, to record.Time
	target   float64
	// step is zero for a disturbance.
	step float64
	// worst is the point furthest past the target or, with no step, from it.
	worst record.Point
	// crossed and settled are Never if it did not.
	crossed, settled record.Time
}

func (a *answer) scale() float64 { return analysis.Scale(a.step, a.target) }

// answers returns those to the actions that the metrics cover.
func (s *story) answers() []answer {
	var all []answer
	for i := range s.Events {
		e := &s.Events[i]
		if n := len(all); e.Type != record.Action || e.At < s.MeasuredFrom || n > 0 && all[n-1].from == e.At {
			continue
		} else if n > 0 {
			all[n-1].to = e.At
		}
		all = append(all, answer{action: e, from: e.At, to: s.End})
	}
	for i := range all {
		s.follow(&all[i])
	}
	return all
}

func (s *story) follow(a *answer) {
	a.target, a.crossed, a.settled = s.setpoint.At(a.from), record.Never, a.from
	before := 0.0
	if a.from > 0 {
		before = s.output.At(a.from - 1)
	}
	if a.from == 0 && a.target != 0 || a.from > 0 && s.setpoint.At(a.from-1) != a.target {
		a.step = a.target - before
	}
	a.worst = record.Point{At: a.from, Value: a.target}
	points := s.output[s.output.Index(a.from) : s.output.Index(a.to)+1]
	for i, p := range points {
		off, band := p.Value-a.target, analysis.SettlingBand*a.scale()
		if off*a.step >= 0 && math.Abs(off) > math.Abs(a.worst.Value-a.target) {
			a.worst, a.crossed = p, min(a.crossed, p.At)
		}
		switch {
		case math.Abs(off) < band:
		case i+1 == len(points) || p.Slope == 0:
			if a.settled = record.Never; i+1 < len(points) {
				a.settled = points[i+1].At
			}
		default:
			a.settled = min(p.At+record.FromSeconds(min((math.Abs(off)-band)/math.Abs(p.Slope), 1e9)), points[i+1].At)
		}
	}
}

func (a *answer) overshoot() float64 { return 100 * math.Abs(a.worst.Value-a.target) / a.scale() }

func (s *story) tellAnswer(a *answer) string {
	took, end := a.settled-a.from, record.Number(s.output.At(a.to))
	switch {
	case a.step == 0 && a.settled == a.from:
		return "held " + record.Number(a.target) + " from " + s.run.When(a.from) + " on"
	case a.step == 0 && a.settled == record.Never:
		return fmt.Sprintf("was left at %s by what came at %s", end, s.run.When(a.from))
	case a.step == 0:
		return fmt.Sprintf("was pushed to %s by what came at %s, and was back in %s", record.Number(a.worst.Value), s.run.When(a.from), took)
	case a.settled == record.Never:
		return fmt.Sprintf("was left at %s for a target of %s", end, record.Number(a.target))
	case a.overshoot() < 0.5:
		return fmt.Sprintf("settled at %s in %s", record.Number(a.target), took)
	default:
		return fmt.Sprintf("overshot by %s%%, and settled at %s in %s", record.Number(math.Round(10*a.overshoot())/10), record.Number(a.target), took)
	}
}

func (s *story) summarizeRegulation() record.Summary {
	summary, answers := record.Summary{Failed: len(s.Violations) > 0}, s.answers()
	m := s.Motion
	period := record.FromSeconds(m.Period)
	switch {
	case m.Manner == analysis.Runaway:
		summary.Outcome, summary.Cause = "unstable, and diverged", s.whyRunaway()
	case m.Manner == analysis.Growing:
		summary.Outcome, summary.Cause = fmt.Sprintf("unstable, swinging %s times as wide every %s", record.Number(m.Growth), period), s.lateness()
	case m.Manner == analysis.Cycling && summary.Failed:
		summary.Outcome, summary.Cause = TellCycle(m), s.whyCycling()
	case m.Manner == analysis.Ringing && summary.Failed:
		summary.Outcome, summary.Cause = fmt.Sprintf("still ringing at the end, with a period of %s", period), s.lateness()
	case len(answers) == 0:
		summary.Outcome = "ended at " + record.Number(s.output.At(s.End))
		summary.Cause = s.whyOff()
	default:
		first, last := &answers[0], &answers[len(answers)-1]
		if summary.Outcome = s.tellAnswer(first); first != last {
			summary.Outcome += ", then " + s.tellAnswer(last)
		}
		if summary.Cause = s.whyOff(); summary.Cause == "" {
			summary.Cause = s.whyOvershot(slices.MaxFunc(answers, func(a, b answer) int { return cmp.Compare(a.overshoot(), b.overshoot()) }))
		}
	}
	return summary
}

// TellCycle words a motion that goes on and on.
func TellCycle(m *analysis.Motion) string {
	between := fmt.Sprintf("between %s and %s", record.Number(m.Low), record.Number(m.High))
	if m.Regular {
		return fmt.Sprintf("cycles %s every %s", between, record.FromSeconds(m.Period))
	}
	return fmt.Sprintf("wanders %s, turning back about every %s", between, record.FromSeconds(m.Period/2))
}

func isGauge(e *record.Event) bool { return e.Type == record.Read && e.Reason == record.FromGauge }

// lateness says what stands between a move and the controller's seeing it.
func (s *story) lateness() string {
	var parts []string
	if read := last(s.Events, isGauge); read != nil && read.Read.Age >= record.Late {
		parts = append(parts, fmt.Sprintf("its measurements are %s old", read.Read.Age))
	}
	if strings.HasSuffix(s.Loop.PlantDelay, "dead time") && !strings.HasPrefix(s.Loop.PlantDelay, "no") {
		parts = append(parts, "the plant has "+s.Loop.PlantDelay)
	}
	if m := s.Motion; m.Period > 0 && s.Loop.Period.Seconds() > m.Period/10 {
		parts = append(parts, fmt.Sprintf("it acts only every %s", s.Loop.Period))
	}
	return strings.Join(parts, ", and ")
}

// whyRunaway blames lateness only for an output that swung on its way out.
func (s *story) whyRunaway() string {
	switch away := s.output.At(s.End) - s.setpoint.At(s.End); {
	case s.Loop.Sensor == "":
		return "it never looks at the output"
	case s.metric(record.Output+".reversals") >= 3:
		return s.lateness()
	case away*(s.setpoint.At(s.End)-s.output.At(s.MeasuredFrom)) < 0:
		return "the output went the wrong way, so the gains may have the wrong sign"
	default:
		return "the output went one way, further than its control pulled it back"
	}
}

func (s *story) whyCycling() string {
	control := s.run.Series(s.Lane, record.Control)
	least, greatest := control.Range(s.End-2*record.FromSeconds(s.Motion.Period), s.End)
	recent := control[control.Index(s.End-2*record.FromSeconds(s.Motion.Period)):]
	if least < greatest && !slices.ContainsFunc(recent, func(p record.Point) bool { return p.Value != least && p.Value != greatest }) {
		return fmt.Sprintf("its control is only ever %s or %s", record.Number(least), record.Number(greatest))
	}
	if s.Loop.Noise > 0 && !s.Motion.Regular {
		return "it is answering its sensor's noise of " + record.Number(s.Loop.Noise)
	}
	return s.lateness()
}

// whyOff says why the output ends off its target, or returns "".
func (s *story) whyOff() string {
	if !slices.Contains(s.Broken(), record.Converges) {
		return ""
	}
	control, recently := s.run.Series(s.Lane, record.Control), s.End-(s.End-s.MeasuredFrom)/10
	least, greatest := control.Range(recently, s.End)
	stands := record.Number(control.At(s.End))
	crash, decision := last(s.Events, s.own(record.Crash)), last(s.Events, s.own(record.Decide))
	switch read := last(s.Events, isGauge); {
	case s.Loop.Sensor == "":
		return "it never looks at the output"
	case crash != nil && (decision == nil || decision.ID < crash.ID):
		return "it has been down since " + s.run.When(crash.At)
	case read != nil && read.Read.Age > s.End-recently:
		return fmt.Sprintf("its last measurement was %s old", read.Read.Age)
	case decision != nil && decision.Reason == record.Saturated:
		return "its control is at its limit of " + stands
	case greatest-least <= math.Abs(greatest)/1000:
		return "its control rests at " + stands + ", though the error remains"
	default:
		return "its control was still moving at the end"
	}
}

// whyOvershot says for how long the control stayed at its furthest once the
// output was past the target, if that was more than a pass or two.
func (s *story) whyOvershot(a answer) string {
	if a.step == 0 || a.overshoot() < 2 {
		return ""
	}
	control := s.run.Series(s.Lane, record.Control)
	i := control.Index(a.crossed)
	least, greatest := control.Range(a.from, a.to)
	if held := control[i].Value; i+1 < len(control) && (held == least || held == greatest) && control[i+1].At-a.crossed > 2*s.Loop.Period && s.Loop.Sensor != "" {
		return fmt.Sprintf("its control stayed at %s for %s after the output had passed the target", record.Number(held), control[i+1].At-a.crossed)
	}
	return s.lateness()
}

// regulation tells how the output met the action that it met worst.
func (s *story) regulation() []Explanation {
	answers := s.answers()
	if len(answers) == 0 {
		return nil
	}
	a := answers[len(answers)-1]
	if len(s.Violations) == 0 {
		a = slices.MaxFunc(answers, func(a, b answer) int { return cmp.Compare(a.settled-a.from, b.settled-b.from) })
	}
	told := s.tellRegulation(a, len(s.Violations) == 0)
	told[0].Links = append(told[0].Links, Link{At: told[0].Links[len(told[0].Links)-1].At, Text: "In short: " + s.Summary.String() + "."})
	return told
}

func (s *story) tellRegulation(a answer, well bool) []Explanation {
	links := []Link{s.link(a.action, "In the timeline: "+a.action.Text+".")}
	links = append(links, s.passAt(a.from)...)
	if a.step != 0 && a.crossed != record.Never && a.overshoot() >= 0.5 {
		links = append(append(links, Link{At: a.crossed, Text: "The output passed the target."}), s.passAt(a.crossed)...)
	}
	if a.overshoot() >= 0.5 && a.worst.At < a.to {
		links = append(append(links, Link{At: a.worst.At, Text: "It went furthest, to " + record.Number(a.worst.Value) + "."}), s.passAt(a.worst.At)...)
	}
	question, end := fmt.Sprintf("Why had the output not settled by %s?", s.run.Stamp(a.to)), a.to
	if a.settled != record.Never && well {
		question, end = fmt.Sprintf("How did the output get to %s after %s?", record.Number(a.target), s.run.Stamp(a.from)), a.settled
		links = append(links, Link{At: end, Text: "It came within 2% of the target, and stayed."})
	} else {
		links = append(links, s.passAt(end-s.Loop.Period)...)
	}
	if m := s.Motion; m != nil && m.Unstable() && !well && end == s.End {
		question = "Why is the loop unstable?"
		if m.Period > 0 && s.Loop.Sensor != "" {
			links = append(links, Link{At: end, Text: fmt.Sprintf("Each push takes effect half a swing late, about %s, when the error has turned: so it feeds the next swing. `loopsim analyze` says how much less gain or delay would stop that.", record.FromSeconds(m.Period/2))})
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.At, b.At) })
	return []Explanation{{question, slices.Compact(links)}}
}

// offTarget is like regulation for a lane that is cut short, if its output is then outside its band.
func (s *story) offTarget() []Explanation {
	answers := s.answers()
	if len(answers) == 0 || answers[len(answers)-1].settled != record.Never {
		return nil
	}
	return s.tellRegulation(answers[len(answers)-1], false)
}

// passAt tells what the controller measured and decided in its first pass from a time on.
func (s *story) passAt(t record.Time) []Link {
	decision := first(s.during(gap{from: t, to: s.End}), s.own(record.Decide))
	if decision == nil || decision.At > t+max(2*s.Loop.Period, record.Late) {
		return nil
	}
	return []Link{s.tellDecision(decision)}
}

func (s *story) tellDecision(decision *record.Event) Link {
	text := decision.Actor + " " + decision.Text
	if pass := s.Event(decision.Pass); pass != nil {
		if read := first(s.steps(pass), func(e *record.Event) bool { return e.Pass == pass.ID && isGauge(e) }); read != nil {
			text = fmt.Sprintf("%s %s. It %s", decision.Actor, strings.TrimSpace(s.Describe(read)), decision.Text)
		}
	}
	return s.link(decision, text+".")
}
