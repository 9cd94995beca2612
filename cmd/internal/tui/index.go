package tui

import (
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// runIndex is one run, indexed so that a key press costs no more in a long run than in a short run.
type runIndex struct {
	*record.Recording
	lanes []*laneIndex
	// marks are the stops of all lanes together.
	stops
	// sections are the parts of the table that the run has data for.
	sections []section
	// curves means that the scenario's signal is charted as a curve, which needs more rows than a line.
	curves bool
	// whatIfs holds the finished reruns that test each lane's explanation. whatIfsStarted is true once they have begun.
	whatIfs        [][]lab.WhatIf
	whatIfsStarted bool
	// trial holds the user's changes that led to this run. It is nil if there are none.
	trial *experiment.Trial
}

// laneIndex is one lane of a run, indexed for stepping.
type laneIndex struct {
	*replay.Replay
	diagnosis *diagnosis.Diagnosis
	stops
	// moments and verdicts are in order of time.
	moments  []diagnosis.Moment
	verdicts []diagnosis.VerdictDrop
	topics   []record.Topic
	spans    []record.Span
	// beliefs are by signal, for the signals that have a row.
	beliefs map[string]*record.Belief
	behaviour
	// lines are the events that the log shows.
	lines []record.ID
	// idle is parallel to the events, and marks the reconciles that the log leaves out.
	idle    []bool
	hasIdle bool
	// clusterViews are the layouts of the cluster view that have been needed so far.
	clusterViews map[cluster.Size]*cluster.View
}

func newRunIndex(r *record.Recording) *runIndex {
	t := &runIndex{Recording: r}
	for i := range r.Lanes {
		k := newLaneIndex(r, &r.Lanes[i])
		t.lanes = append(t.lanes, k)
		t.add(k.stops)
	}
	t.normalize()
	t.sections, t.curves = newSections(t), chart.New(r, r.Duration, 5).IsCurve()
	return t
}

func newLaneIndex(r *record.Recording, l *record.Lane) *laneIndex {
	k := &laneIndex{Replay: replay.New(l), diagnosis: diagnosis.Of(r, l), topics: l.Topics(), spans: r.Spans(l), beliefs: map[string]*record.Belief{}}
	k.clusterViews = map[cluster.Size]*cluster.View{}
	for _, s := range loopSignals(r) {
		k.beliefs[s.Name] = r.Belief(l, s.Name)
		if held := r.Signal(l.Loop.Output); k.beliefs[s.Name] == nil && s.Setpoint != "" && held.Setpoint == s.Setpoint {
			k.beliefs[s.Name] = r.Belief(l, held.Name) // it counts something else against the same setpoint
		}
	}
	k.findBehaviour()
	k.findSteps(r.Duration)
	k.findLines()
	return k
}

// any reports whether something is true of some lane.
func (t *runIndex) any(is func(*laneIndex) bool) bool { return slices.ContainsFunc(t.lanes, is) }

// decides reports whether some lane has a controller that computes an amount and records its decisions.
func (t *runIndex) decides() bool { return t.any(func(k *laneIndex) bool { return k.decider != "" }) }

// behaviour records which things a lane's controller ever does, so that rows which would always be empty are left out.
type behaviour struct {
	// decider is the name of the controller that computes an amount, or "".
	decider                                                  string
	reconciles, queriesPeers, commandsPeers, writes, creates bool
	// terms says which of the pidTerms its decisions use.
	terms [len(pidTerms)]bool
}

func (k *laneIndex) findBehaviour() {
	k.decider = k.Seek(replay.Cursor{}).Decider
	for i := range k.Events {
		e := &k.Events[i]
		for j := 0; e.DecisionTerms != nil && j < len(pidTerms); j++ {
			k.terms[j] = k.terms[j] || pidTerms[j].of(e.DecisionTerms) != 0
		}
		if k.Owns(e.Actor) {
			k.reconciles = k.reconciles || e.Type == record.Reconcile
			k.queriesPeers = k.queriesPeers || replay.IsAnswer(e)
			k.commandsPeers = k.commandsPeers || e.IsWrite() && e.Peer != ""
			k.writes = k.writes || e.IsWrite() && e.Peer == ""
			k.creates = k.creates || e.IsWrite() && e.Verb == "create"
		}
	}
}
