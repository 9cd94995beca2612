package why

import (
	"cmp"
	"fmt"
	"math"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// This file sums up a lane under traffic in a sentence.

// worstMove returns the move of the spec that took it furthest outside all that
// had lately been needed, if that was by more than a Pod and a fifth.
func (s *story) worstMove() (move record.Point, needed float64) {
	var worst float64
	for i, p := range s.setpoint[1:] {
		least, most := s.needed().Range(max(p.At-4*s.Loop.Period, 0), p.At)
		near := min(max(p.Value, least), most)
		off := p.Value - near
		if off*(p.Value-s.setpoint[i].Value) > 0 && math.Abs(off) > max(1, near/5, worst) {
			move, needed, worst = p, near, math.Abs(off)
		}
	}
	return move, needed
}

func (s *story) summarizeScaling() record.Summary {
	have, needed, number := s.actuated.At(s.End), s.needed().At(s.End), record.Number
	wrong, thenNeeded := s.worstMove()
	summary := record.Summary{Failed: len(s.Violations) > 0, Outcome: fmt.Sprintf("ended at %s where %s are needed", number(have), number(needed))}
	switch rescales := int(s.metric("rescales")); {
	case summary.Failed && (s.Motion.Manner == analysis.Cycling || s.Motion.Unstable()):
		summary.Outcome = fmt.Sprintf("%s, where %s are needed", TellCycle(s.Motion), number(needed))
		if summary.Cause = s.whyMoved(s.setpoint[len(s.setpoint)-1], slight); s.Loop.Noise > 0 && s.Motion.High-s.Motion.Low <= max(2, needed/4) {
			summary.Cause = "even with the load steady, it answers the noise in its metric"
		}
	case wrong.Value > 0:
		summary.Outcome = fmt.Sprintf("went to %s when %s were needed, and ended at %s", number(wrong.Value), number(thenNeeded), number(have))
		summary.Cause = s.whyMoved(wrong, gross)
	case rescales == 0:
		summary.Outcome = "stayed at " + number(have)
	case have == needed:
		summary.Outcome = fmt.Sprintf("rescaled %s, and ended at the %s needed", times(rescales), number(have))
	default:
		summary.Outcome = fmt.Sprintf("rescaled %s, and %s", times(rescales), summary.Outcome)
	}
	if overloaded := s.metric("timeOverloaded"); overloaded > 0 {
		summary.Outcome += ", overloaded for " + s.summed(overloaded)
	}
	if summary.Failed && have != needed {
		summary.Cause = cmp.Or(summary.Cause, s.whyRestrained(gap{from: s.End - 4*s.Loop.Period, to: s.End}))
	}
	summary.Cause = cmp.Or(summary.Cause, s.whyOverloaded(s.longestOverload()))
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

// How far a metric must be from the truth, as a share, to be blamed: for a move
// of many Pods, and for a flutter of one.
const gross, slight = 0.1, 0.01

// misread tells of a reading that was further from the truth than some share, or returns "".
func (s *story) misread(read *record.Event, share float64) string {
	if read == nil || math.Abs(read.Read.Value-read.Read.Truth) <= share*read.Read.Truth {
		return ""
	}
	return fmt.Sprintf("at %s its metric said %.0f%% when the CPU was %.0f%%", s.run.When(read.At), read.Read.Value, read.Read.Truth)
}

func (s *story) whyMoved(move record.Point, share float64) string {
	decision := s.decisionBehind(move)
	if decision == nil {
		return ""
	}
	before := s.setpoint.At(move.At - 1)
	if read := last(s.Events[:decision.ID], isGauge); s.misread(read, share) != "" && (read.Read.Value-read.Read.Truth)*(move.Value-before) > 0 {
		return s.misread(read, share)
	}
	if serving := s.run.Series(s.Lane, felt); s.Loop.Burst > 0 && move.Value > before && serving.At(move.At) > serving.At(max(move.At-s.Loop.Burst, 0)) {
		return fmt.Sprintf("at %s its new Pods were ready and still burning CPU to start up, which it took for load", s.run.When(move.At))
	}
	if coming := before - s.run.Series(s.Lane, felt).At(move.At); coming > 0 && move.Value > before {
		return fmt.Sprintf("at %s it asked for more while %s were still on their way", s.run.When(move.At), record.Number(coming)) + s.tellWait(move.At)
	}
	return ""
}

// tellWait says how long the Pods that were awaited at a time took to serve, or returns "".
func (s *story) tellWait(at record.Time) string {
	serving := s.run.Series(s.Lane, felt)
	next, asked := serving.Index(at)+1, s.setpoint.Index(at)
	for asked > 0 && s.setpoint[asked-1].Value > serving.At(at) {
		asked--
	}
	if next == len(serving) || serving[next].Value < serving.At(at) {
		return ""
	}
	return fmt.Sprintf(", as the next to serve took %s", serving[next].At-s.setpoint[asked].At)
}

// whyOverloaded says what most of an overload was spent on: waiting for Pods that
// had been asked for, or for the controller to ask.
func (s *story) whyOverloaded(overload record.Stretch) string {
	serving, span := s.run.Series(s.Lane, felt), gap{from: overload.From, to: overload.To}
	var waited record.Time
	var longest record.Stretch
	for _, wait := range record.Stretches(s.End, func(t record.Time) bool { return serving.At(t) < s.setpoint.At(t) }, serving, s.setpoint) {
		if part := min(wait.To, span.to) - max(wait.From, span.from); part > 0 {
			if waited += part; wait.To-wait.From > longest.To-longest.From {
				longest = wait
			}
		}
	}
	halfway := last(s.during(gap{from: span.from, to: (span.from + span.to) / 2}), isGauge)
	switch {
	case overload.To == 0:
		return ""
	case 2*waited >= span.to-span.from && (longest.To == s.End || serving.At(longest.To) <= serving.At(longest.From)):
		return fmt.Sprintf("of the Pods wanted since %s, not all ever served", s.run.When(longest.From))
	case 2*waited >= span.to-span.from:
		return fmt.Sprintf("the Pods wanted at %s took %s to serve", s.run.When(longest.From), longest.To-longest.From)
	case s.setpoint.At(span.to-1) == 0:
		return "a count of 0 turns an autoscaler off"
	case s.misread(halfway, gross) != "" && halfway.At > span.from+s.Loop.Period:
		return s.misread(halfway, gross)
	case s.setpoint.At(span.to-1) > s.setpoint.At(span.from):
		return cmp.Or(s.whyRestrained(span), fmt.Sprintf("from %s it asked for too few at a time", s.run.When(span.from)))
	default:
		return cmp.Or(s.whyRestrained(span), "it asked for no more")
	}
}

var restraints = map[record.Reason]string{
	record.Tolerated: "the error was within its tolerance", record.Unmeasured: "unready or unmeasured Pods left it in doubt",
	record.Stabilized: "its window held the count", record.Throttled: "its rate limit held it back", record.Saturated: "it was at a bound",
}

// whyRestrained names what held the controller back in most of the passes of a time, or returns "".
func (s *story) whyRestrained(during gap) string {
	tally, passes, most := map[string]int{}, 0, ""
	events := s.during(during)
	for i := range events {
		var held string
		switch e := &events[i]; {
		case e.Actor != s.Name:
			continue
		case e.Type == record.Done && e.Error != "":
			held = "its passes failed: " + e.Error
		case e.Type == record.Decide:
			held = restraints[e.Reason]
		default:
			continue
		}
		passes++
		if tally[held]++; tally[held] > tally[most] {
			most = held
		}
	}
	if 2*tally[most] < passes {
		return ""
	}
	return most
}
