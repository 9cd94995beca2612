package simtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Search bounds an exploration. The zero value is 1,000 trials of the faults that a real cluster has.
type Search struct {
	// Trials is how many to make at most, in all the shards together. With a Budget, the default is no limit.
	Trials int
	// Budget is how much real time to spend at most, not counting the shrinking.
	Budget time.Duration
	// Classes are those of the faults to try, as `loopsim explore --faults` takes them: "crash", "watches",
	// "no-stale". Since no real watch drops or reorders events, "drop" and "reorder" are
	// tried only if they are named, or "events" or "all" is. The same goes for "partition",
	// unless the scenario has a [Database].
	Classes []string
	// Shard, from 1, is the part of Shards that is made here. Together they equal one search.
	Shard, Shards int
}

// headStart is short, since a real operator has more pairs of faults than a test has trials, and
// most classes are tried only at random.
const headStart = 200

func (s Search) options(hasDatabase bool) (o explore.Options, err error) {
	o = explore.Options{Trials: s.Trials, Budget: s.Budget, HeadStart: headStart, Classes: defaultClasses(hasDatabase)}
	if s.Trials < 0 || s.Budget < 0 || s.Shard < min(s.Shards, 1) || s.Shard > s.Shards || s.Shards < 0 {
		return o, fmt.Errorf("simtest: in %+v, nothing may be negative, and Shard must be from 1 to Shards", s)
	}
	if s.Budget == 0 {
		o.Trials = cmp.Or(s.Trials, 1000)
	}
	if s.Shards > 0 {
		o.Shard = lab.Shard{Index: s.Shard, Count: s.Shards}
	}
	if len(s.Classes) == 0 {
		return o, nil
	}
	named, err := explore.ParseClasses(strings.Join(s.Classes, ","))
	switch {
	case err != nil:
		return o, fmt.Errorf("simtest: %w", err)
	case strings.HasPrefix(s.Classes[0], "no-"):
		o.Classes &= named
	case named&^possible != 0 && !slices.Contains(s.Classes, "all") && !slices.Contains(s.Classes, "plant"):
		return o, fmt.Errorf("simtest: %s cannot be searched on a real reconciler: use %s", decl.And((named &^ possible).Names()), decl.Or(possible.Names()))
	default:
		o.Classes = named & possible
	}
	if o.Classes == 0 {
		return o, fmt.Errorf("simtest: %q leaves no fault class: keep at least one", s.Classes)
	}
	return o, nil
}

func (e *experiment) explore(o explore.Options) *Result {
	if failed := e.learnReference(); failed != nil {
		return failed
	}
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	var actions explore.ActionCache
	var abandoned atomic.Pointer[finding]
	subject := &explore.Subject{Seed: e.harness.Seed, Duration: e.harness.Duration, Classes: possible, Serial: !e.parallel}
	if names := e.plan.ProcessNames(); len(names) > 1 {
		for _, name := range names {
			subject.Processes = append(subject.Processes, explore.Process{Key: "process", Value: name})
		}
	}
	if e.plan.Database != nil {
		subject.Favoured = possible &^ explore.OfController
	}
	var calm *trial.Verdict
	subject.Aims = func(class explore.Class) []*plant.FaultTarget { return e.aims(class, calm) }
	for _, step := range e.plan.Steps {
		subject.Moments = append(subject.Moments, step.At)
	}
	subject.Trial = func(_ context.Context, faults explore.Schedule, listen int) explore.Outcome {
		t, added := e.trialWith(faults, &actions)
		t.Listen = listen
		v := e.try(t)
		if v.Server == nil { // each trial like it would cost real time, or might reach a real cluster, so it is not shrunk
			abandoned.CompareAndSwap(nil, &finding{trial: t, verdict: v, added: added})
			giveUp()
		}
		if actions.Read == nil { // the first trial is alone, and shows which kinds the faults can name
			calm = v
			kinds := e.faultKinds(v.Used())
			actions.Read = func(action string, options []spec.Option) (*spec.ParsedAction, error) {
				return spec.ParseAction(action, options, kinds)
			}
		}
		return explore.Outcome{Violations: v.Violations, Firings: v.Firings[len(e.harness.Timeline):len(t.Timeline)], CallLog: v.CallLog}
	}

	found := explore.Search(ctx, subject, o)
	f := finding{trial: e.ownTrial(), number: found.Made()}
	if x := found.Finding; x != nil {
		f.trial, f.added = e.trialWith(x.Faults, &actions)
		f.number, f.minimal, f.invariant = x.Trial, x.Minimal || len(x.Faults) == 0, x.Violation.Invariant
	}
	if first := abandoned.Load(); first != nil && (f.invariant == NotStuck || first.verdict.TriedRealCluster()) {
		first.number = f.number
		f = *first
	} else {
		f.verdict = e.try(f.trial)
	}
	f.removeNeedlessFaults()
	if found.Finding != nil && f.violation(f.verdict) == nil {
		f.verdict.Violations = append(f.verdict.Violations, found.Finding.Violation)
	}
	r := e.result(f)
	r.Trials, r.covered = found.Made(), covered(found)
	return r
}

// covered says what a search has tried.
func covered(r *explore.Result) string {
	var classes []string
	for _, c := range r.Coverage {
		classes = append(classes, fmt.Sprintf("%s %d", c.Class, c.Hit))
	}
	text := fmt.Sprintf("%d systematic, at its %s, and %d random", r.Systematic, record.Plural(r.Writes, "write"), r.Random)
	if r.Systematic < r.Planned {
		text += fmt.Sprintf("; %d more systematic ones were planned", r.Planned-r.Systematic)
	}
	return text + ".\nTrials in which each fault class had an effect: " + cmp.Or(strings.Join(classes, ", "), "none")
}
