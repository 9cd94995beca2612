package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// isAboutScaling reports whether what matters in a lane under traffic is how
// many Pods were asked for, and not a miscount or a database's incident.
func (s *story) isAboutScaling() bool {
	grave := func(name string) bool { return name != record.Converges && name != record.GoesQuiet }
	return s.run.IsLoaded() && !slices.ContainsFunc(s.Broken(), grave) && !(s.metric("failovers") > 0) &&
		(s.actuated.At(s.End) == s.setpoint.At(s.End) || first(s.Events, s.own(record.Decide)) != nil)
}

func (s *story) needed() record.Series { return s.run.Series(s.Lane, record.Needed) }

// longestOverload returns it, or the zero Stretch.
func (s *story) longestOverload() record.Stretch {
	overloaded := s.run.Series(s.Lane, record.Overloaded)
	all := append(record.Stretches(s.End, func(t record.Time) bool { return overloaded.At(t) > 0 }, overloaded), record.Stretch{})
	return slices.MaxFunc(all, func(a, b record.Stretch) int { return cmp.Compare(a.To-a.From, b.To-b.From) })
}

// excess returns the rise in the spec that took it furthest above all that had
// lately been needed, if that was by more than a Pod and a fifth.
func (s *story) excess() (rise record.Point, needed float64) {
	var worst float64
	for i, p := range s.setpoint[1:] {
		_, most := s.needed().Range(max(p.At-4*s.Loop.Period, 0), p.At)
		if over := p.Value - most; p.Value > s.setpoint[i].Value && over > max(1, most/5, worst) {
			rise, needed, worst = p, most, over
		}
	}
	return rise, needed
}

func (s *story) summarizeScaling() record.Summary {
	have, needed, number := s.actuated.At(s.End), s.needed().At(s.End), record.Number
	rise, thenNeeded := s.excess()
	summary := record.Summary{Failed: len(s.Violations) > 0, Outcome: fmt.Sprintf("ended at %s where %s are needed", number(have), number(needed))}
	switch rescales := int(s.metric("rescales")); {
	case s.Motion.Manner == analysis.Cycling || s.Motion.Unstable():
		summary.Outcome = fmt.Sprintf("%s, where %s are needed", TellCycle(s.Motion), number(needed))
	case rise.Value > 0:
		summary.Outcome = fmt.Sprintf("went to %s when %s were needed, and ended at %s", number(rise.Value), number(thenNeeded), number(have))
	case rescales == 0:
		summary.Outcome = "stayed at " + number(have)
	case have == needed:
		summary.Outcome = fmt.Sprintf("rescaled %s, and ended at the %s needed", times(rescales), number(have))
	default:
		summary.Outcome = fmt.Sprintf("rescaled %s, and %s", times(rescales), summary.Outcome)
	}
	if overloaded := record.FromSeconds(s.metric("timeOverloaded")); overloaded > 0 {
		summary.Outcome += ", overloaded for " + overloaded.String()
	}
	summary.Cause = cmp.Or(s.whyExcess(rise), s.whyRestrained())
	return summary
}

// decisionBehind returns the decision that moved the spec to a point, or nil.
func (s *story) decisionBehind(p record.Point) *record.Event {
	if change := s.Event(p.Cause); change != nil {
		if pass := s.passOf(change); pass != nil {
			return first(s.steps(pass), func(e *record.Event) bool { return e.Pass == pass.ID && e.Type == record.Decide })
		}
	}
	return nil
}

func (s *story) whyExcess(rise record.Point) string {
	decision := s.decisionBehind(rise)
	if decision == nil {
		return ""
	}
	read := last(s.Events[:decision.ID], isGauge)
	coming := s.setpoint.At(rise.At-1) - s.run.Series(s.Lane, felt).At(rise.At)
	switch {
	case coming > 0 && (read == nil || read.Read.Value <= 1.1*read.Read.Truth):
		return fmt.Sprintf("at %s it asked for more while %s were still on their way", s.run.When(rise.At), record.Number(coming))
	case read != nil && read.Read.Value > 1.1*read.Read.Truth:
		return fmt.Sprintf("at %s its metric said %s%% when the CPU was %s%%", s.run.When(rise.At), record.Number(math.Round(read.Read.Value)), record.Number(math.Round(read.Read.Truth)))
	default:
		return ""
	}
}

var restraints = map[record.Reason]string{
	record.Tolerated: "the error was within its tolerance", record.Unmeasured: "unready or unmeasured Pods left it in doubt",
	record.Stabilized: "its window held the count", record.Throttled: "its rate limit held it back", record.Saturated: "it was at a bound",
}

// whyRestrained names what most often held the controller back while the count was not the one needed.
func (s *story) whyRestrained() string {
	tally, needed, failed := map[record.Reason]int{}, s.needed(), 0
	var most record.Reason
	for i := range s.Events {
		switch e := &s.Events[i]; {
		case e.Actor != s.Name || s.setpoint.At(e.At) == needed.At(e.At):
		case e.Type == record.Done && e.Error != "":
			failed++
		case e.Type == record.Decide && e.Reason != "":
			if tally[e.Reason]++; tally[e.Reason] > tally[most] {
				most = e.Reason
			}
		}
	}
	switch {
	case failed > tally[most]:
		return fmt.Sprintf("it failed %s: %s", times(failed), last(s.Events, func(e *record.Event) bool { return s.own(record.Done)(e) && e.Error != "" }).Error)
	case most == "":
		return ""
	default:
		return restraints[most] + " " + times(tally[most])
	}
}

// scaling tells what led to a lane's worst moment: an excess, its longest
// overload, or else its end.
func (s *story) scaling() []Explanation {
	rise, needed := s.excess()
	overload := s.longestOverload()
	switch {
	case len(s.Violations) > 0 && s.Violations[0].At <= s.End:
		return s.tellScaling(fmt.Sprintf("Why was %s violated at %s?", s.Violations[0].Invariant, s.run.Stamp(s.End)), s.End, s.Summary.String())
	case rise.Value > 0:
		return s.tellScaling(fmt.Sprintf("Why were %s Pods asked for, when %s were needed?", record.Number(rise.Value), record.Number(needed)), rise.At, s.whyExcess(rise))
	case overload.To > 0:
		return s.tellScaling(fmt.Sprintf("Why were the Pods overloaded from %s to %s?", s.run.Stamp(overload.From), s.run.Stamp(overload.To)), overload.To, "")
	case s.metric("rescales") > 0:
		return s.sized()
	default:
		return nil
	}
}

// sized explains the count at the end.
func (s *story) sized() []Explanation {
	question := fmt.Sprintf("Why is the count %s at %s, with %s needed?", record.Number(s.actuated.At(s.End)), s.run.Stamp(s.End), record.Number(s.needed().At(s.End)))
	return s.tellScaling(question, s.End, "")
}

// tellScaling gives the last action before a time, and the last few decisions
// since that moved the count, or that were held back for a new reason.
func (s *story) tellScaling(question string, to record.Time, inShort string) []Explanation {
	const most = 10
	var opening, links []Link
	moved, restraint := map[record.ID]bool{}, record.Reason("none yet")
	for _, p := range s.setpoint {
		if decision := s.decisionBehind(p); decision != nil {
			moved[decision.ID] = true
		}
	}
	events, serving := s.during(gap{to: to}), s.run.Series(s.Lane, felt)
	for i := range events {
		switch e := &events[i]; {
		case e.Type == record.Action:
			opening, links, restraint = []Link{s.link(e, "In the timeline: "+e.Text+".")}, nil, "none yet"
		case e.Type == record.Decide && (moved[e.ID] || e.Reason != restraint):
			links, restraint = append(links, s.tellDecision(e)), e.Reason
		case e.Type == record.Done && e.Error != "" && restraint != record.Reason(e.Error):
			links, restraint = append(links, s.link(e, fmt.Sprintf("A pass of %s failed: %s.", e.Actor, e.Error))), record.Reason(e.Error)
		case e.Reason == record.Up && (i+1 == len(events) || serving.At(e.At) == serving.At(e.At+record.Late)):
			link := s.link(e, fmt.Sprintf("By now %s Pods served, of %s needed.", record.Number(serving.At(e.At)), record.Number(s.needed().At(e.At))))
			if n := len(links); n == 0 || links[n-1].Text != link.Text {
				links = append(links, link)
			}
		}
	}
	if more := len(links) - most; more > 1 {
		links = append([]Link{{At: links[0].At, Text: fmt.Sprintf("%d more things happened.", more)}}, links[more:]...)
	}
	if links = append(opening, links...); inShort != "" {
		links = append(links, Link{At: to, Text: "In short: " + inShort + "."})
	}
	if len(links) == 0 {
		return nil
	}
	return []Explanation{{question, links}}
}
