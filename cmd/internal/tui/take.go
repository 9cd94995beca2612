package tui

import (
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// take is one run, indexed so that no key costs more in a long run than in a short.
type take struct {
	*record.Recording
	lanes []*track
	// marks are those of all lanes together.
	marks
	// sections are the rows that its facts call for.
	sections []section
	// curves means that the scenario's signal is charted as a curve, which needs more rows than a line.
	curves bool
	// whatIfs are the reruns that test each lane's explanation, once they are done. testing means that they have begun.
	whatIfs [][]lab.WhatIf
	testing bool
	// change says how this take differs from the one before.
	change string
}

// track is one lane of a take.
type track struct {
	*replay.Replay
	diagnosis *diagnosis.Diagnosis
	marks
	// moments and verdicts are in order of time.
	moments  []diagnosis.Moment
	verdicts []diagnosis.VerdictDrop
	topics   []record.Topic
	spans    []record.Span
	// beliefs are by signal, for the signals that have a row.
	beliefs map[string]*record.Belief
	habits
	// lines are the events that the log shows.
	lines []record.ID
	// idle is parallel to the events, and marks the reconciles that the log leaves out.
	idle    []bool
	hasIdle bool
}

func newTake(r *record.Recording) *take {
	t := &take{Recording: r}
	for i := range r.Lanes {
		k := newTrack(r, &r.Lanes[i])
		t.lanes = append(t.lanes, k)
		t.add(k.marks)
	}
	t.tidy()
	t.sections, t.curves = newSections(t), chart.New(r, r.Duration, 5).IsCurve()
	return t
}

func newTrack(r *record.Recording, l *record.Lane) *track {
	k := &track{Replay: replay.New(l), diagnosis: diagnosis.Of(r, l), topics: l.Topics(), spans: r.Spans(l), beliefs: map[string]*record.Belief{}}
	for _, s := range loopSignals(r) {
		k.beliefs[s.Name] = r.Belief(l, s.Name)
		if held := r.Signal(l.Loop.Output); k.beliefs[s.Name] == nil && s.Setpoint != "" && held.Setpoint == s.Setpoint {
			k.beliefs[s.Name] = r.Belief(l, held.Name) // it counts something else against the same setpoint
		}
	}
	k.findHabits()
	k.findSteps(r.Duration)
	k.findLines()
	return k
}

// any reports whether something is true of some lane.
func (t *take) any(is func(*track) bool) bool { return slices.ContainsFunc(t.lanes, is) }

// decides reports whether some lane has a controller that decides how much, and says so.
func (t *take) decides() bool { return t.any(func(k *track) bool { return k.decider != "" }) }

// habits are what a lane's controller ever does. A row that it would leave empty all through is left out.
type habits struct {
	// decider is the controller that decides how much, or "".
	decider                                  string
	reconciles, asks, tells, writes, creates bool
	// terms says which of the pidTerms its decisions use.
	terms [len(pidTerms)]bool
}

func (k *track) findHabits() {
	k.decider = k.Seek(replay.Cursor{}).Decider
	for i := range k.Events {
		e := &k.Events[i]
		for j := 0; e.DecisionTerms != nil && j < len(pidTerms); j++ {
			k.terms[j] = k.terms[j] || pidTerms[j].of(e.DecisionTerms) != 0
		}
		if k.Owns(e.Actor) {
			k.reconciles = k.reconciles || e.Type == record.Reconcile
			k.asks = k.asks || replay.IsAnswer(e)
			k.tells = k.tells || e.IsWrite() && e.Peer != ""
			k.writes = k.writes || e.IsWrite() && e.Peer == ""
			k.creates = k.creates || e.IsWrite() && e.Verb == "create"
		}
	}
}

// nextEvent returns the first instant after a time at which anything happens.
func (t *take) nextEvent(after record.Time) record.Time {
	next := t.Duration
	for _, k := range t.lanes {
		if p := k.Position(replay.After(after)); p < len(k.Events) {
			next = min(next, k.Events[p].At)
		}
	}
	return next
}
