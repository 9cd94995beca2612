package replay

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// LastDecision is what a continuous controller last measured and decided.
type LastDecision struct {
	// Decider names that controller. It is the controller under test, or else one that
	// runs alongside it. It is empty if the lane has no such controller.
	Decider string
	// Gauge and Decision are its last reading and decision since it started, or nil.
	Gauge, Decision *record.Event
	// Refused is the end of its last reconcile, if that failed.
	Refused *record.Event
}

func deciderOf(l *record.Lane) string {
	var other string
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Decide && e.Actor == l.Name {
			return l.Name
		} else if e.Type == record.Decide && other == "" {
			other = e.Actor
		}
	}
	if slices.Contains(l.Loop.Alongside, other) {
		return other
	}
	return ""
}

func (j *LastDecision) apply(e *record.Event) {
	switch {
	case e.Actor != j.Decider:
	case e.Type == record.Start:
		*j = LastDecision{Decider: j.Decider}
	case e.Type == record.Read && e.Reason == record.FromGauge:
		j.Gauge = e
	case e.Type == record.Decide:
		j.Decision, j.Refused = e, nil
	case e.Type == record.Done && e.Error != "":
		j.Refused = e
	}
}

// Importance is how much an event adds to a list of them.
type Importance uint8

// A periodic controller runs thousands of reconciles, in which only the
// measurement and the decision matter.
const (
	Significant Importance = iota
	Routine                // a timer tick, or a list that was immediate and correct
	Repeat                 // part of a reconcile that repeated the last decision, with nothing in between
)

// RankEvents returns the importance of each of a lane's events.
func RankEvents(l *record.Lane) []Importance {
	type previousDecision struct {
		text     string
		happened int
	}
	importance, last, happened := make([]Importance, len(l.Events)), map[string]previousDecision{}, 0
	for i := range l.Events {
		switch e := &l.Events[i]; e.Type {
		case record.Reconcile, record.Read, record.Enqueue, record.Sample:
		case record.Decide:
			now := previousDecision{e.Text, happened}
			for id := max(e.Reconcile, 1); id <= e.ID && e.Reconcile != 0; id++ {
				if step := l.Event(id); id == e.Reconcile || step.Reconcile == e.Reconcile {
					importance[id-1] = importanceOf(l, step, last[e.Actor] == now)
				}
			}
			last[e.Actor] = now
		default:
			if e.Salient() {
				happened++
			}
		}
	}
	return importance
}

func importanceOf(l *record.Lane, step *record.Event, repeated bool) Importance {
	switch wake := l.Event(step.Cause); {
	case repeated:
		return Repeat
	case step.Type == record.Reconcile && (wake == nil || wake.Reason == record.Tick), IsInventory(step):
		return Routine
	default:
		return Significant
	}
}

// IsInventory reports whether an event is a list that was immediate and correct.
func IsInventory(e *record.Event) bool {
	return e.Type == record.Read && e.Verb == "list" && !e.Read.Stale && e.Wait == 0
}
