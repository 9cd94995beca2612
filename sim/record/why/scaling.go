package why

import (
	"cmp"
	"fmt"
	"slices"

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

// scaling tells what led to a lane's worst moment: a wrong move, its longest
// overload, or else its end.
func (s *story) scaling() []Explanation {
	wrong, needed := s.worstMove()
	overload := s.longestOverload()
	switch {
	case len(s.Violations) > 0 && s.Violations[0].At <= s.End:
		return s.tellScaling(askViolated(s.run.Clock, s.Violations[0].Invariant, s.End), s.End, s.Summary.String())
	case wrong.Value > 0:
		return s.tellScaling(fmt.Sprintf("Why were %s Pods asked for, when %s were needed?", record.Number(wrong.Value), record.Number(needed)), wrong.At, s.whyMoved(wrong, gross))
	case overload.To > 0:
		return s.tellScaling(fmt.Sprintf("Why were the Pods overloaded from %s to %s?", s.run.Stamp(overload.From), s.run.Stamp(overload.To)), overload.To-1, s.whyOverloaded(overload))
	case s.metric("rescales") > 0 || s.metric("trackingError") > 0:
		return s.sized()
	default:
		return nil
	}
}

// sized explains the count at the end.
func (s *story) sized() []Explanation {
	question := fmt.Sprintf("Why is the count %s at %s, with %s needed?", record.Number(s.actuated.At(s.End)), s.run.Stamp(s.End), record.Number(s.needed().At(s.End)))
	if s.actuated.At(s.End) == s.needed().At(s.End) {
		question = fmt.Sprintf("How did the count come to the %s needed at %s?", record.Number(s.needed().At(s.End)), s.run.Stamp(s.End))
	}
	if s.Loop.CPUTarget == 0 && len(s.setpoint) == 1 && first(s.Events, func(e *record.Event) bool { return e.Type == record.Decide }) == nil {
		return s.tellScaling(question, s.End, "nothing in this lane sets the replicas by the load")
	}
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
		links = append([]Link{{At: links[0].At, Text: fmt.Sprintf("%d earlier steps are left out; `loopsim run --trace` has them.", more)}}, links[more:]...)
	}
	if links = append(opening, links...); inShort != "" {
		links = append(links, Link{At: min(to+1, s.End), Text: "In short: " + inShort + "."})
	}
	if len(links) == 0 {
		return nil
	}
	return []Explanation{{question, links}}
}
