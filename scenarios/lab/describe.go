package lab

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Describe returns the part of a Recording that is known before the run.
func Describe(s *spec.Scenario) *record.Recording {
	r := &record.Recording{
		Name: s.Name, Title: s.Title, Lesson: s.Lesson, Seed: s.Seed, Duration: record.Time(s.Duration),
		Scenario: record.JSON{Source: s.Resolved}, Changes: s.Changes, Output: s.Output, Clock: s.Clock, Observed: s.Observed, Bounds: s.Bounds,
		Signals: s.Signals, Metrics: s.Metrics(), Figure: s.Figure,
		Timeline: make([]record.Entry, len(s.Timeline)), Lanes: make([]record.Lane, len(s.Lanes)),
	}
	for _, l := range s.Load {
		r.Loads = append(r.Loads, l.Name)
	}
	for i := range s.Alerts {
		r.Alerts, r.ScrapeInterval = append(r.Alerts, s.Alerts[i].Describe()), record.Time(s.ScrapeInterval)
	}
	for i := range s.Timeline {
		r.Timeline[i] = DescribeEntry(&s.Timeline[i], s.Clock, slices.ContainsFunc(s.Lanes, func(l spec.Lane) bool { return l.Plant.Count > 1 }))
	}
	for i := range s.Lanes {
		l := &s.Lanes[i]
		r.Lanes[i] = record.Lane{Name: l.Name, Type: l.Type, Position: l.Position, Loop: describeLoop(l)}
	}
	return r
}

// DescribeEntry returns a timeline entry in the form that a Recording stores.
func DescribeEntry(e *spec.Entry, clock record.Clock, fleet bool) record.Entry {
	entry := record.Entry{When: describeWhen(e, clock), Action: e.ActionName, Note: e.Note, Lanes: e.Lanes}
	if e.Action != nil {
		entry.What, entry.Part = plant.Describe(e.Action, fleet), e.Action.Part()
	}
	return entry
}

// describeWhen describes an entry's trigger or repetition. It returns "" for an entry that fires once at a fixed
// time.
func describeWhen(e *spec.Entry, clock record.Clock) string {
	switch t := e.When; {
	case t != nil && t.Command != "" && t.Nth == 1:
		return "just after its " + string(t.Command)
	case t != nil && t.Command != "":
		return fmt.Sprintf("just after its %s number %d", t.Command, t.Nth)
	case t != nil:
		call := "call"
		if t.Verbs != kube.AnyVerbs {
			call = t.Verbs.String()
		}
		if t.Kind != nil {
			call = t.Kind.Name + " " + call
		}
		return fmt.Sprintf("just after %s number %d", call, t.Nth)
	case e.Every > 0 && e.Until != sim.Never:
		return fmt.Sprintf("again every %s until %s", decl.FormatDuration(e.Every), clock.Tick(record.Time(e.Until)))
	case e.Every > 0:
		return "again every " + decl.FormatDuration(e.Every)
	default:
		return ""
	}
}
