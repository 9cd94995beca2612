package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// All the reruns of a command may use rerunBudget kernel events together. Each lane is rerun at most maxReruns
// times.
const (
	rerunBudget = 6_000_000
	maxReruns   = 10
)

// WhatIf is how a lane goes with one thing changed.
type WhatIf struct {
	// Change is a phrase that a sentence can begin with: "without “the primary is deleted” at 1m".
	Change  string         `json:"change"`
	Verdict record.Verdict `json:"verdict"`
	Summary string         `json:"summary"`
	// Entries holds the numbers, from 1, of the timeline entries that were left out.
	Entries []int `json:"-"`
	// Helps means that the finding disappeared or became smaller.
	Helps bool `json:"-"`
	// unchanged means that the lane came to the same outcome.
	unchanged bool
}

// WhatIfHeading goes above the reruns that test an explanation.
const WhatIfHeading = "What if? Each line is the result of a rerun."

// Sentence describes what a rerun changed, and its outcome.
func (w WhatIf) Sentence() string {
	return strings.ToUpper(w.Change[:1]) + w.Change[1:] + ": " + w.Summary + "."
}

// WhatIfs tests the explanation of each lane's worst finding. It runs the lane again without each
// timeline entry that is blamed, and with each option that is. A lane with no such finding, or
// that cannot be run again, has none.
func WhatIfs(r *record.Recording) [][]WhatIf {
	all := make([][]WhatIf, len(r.Lanes))
	text, err := r.Scenario.MarshalJSON()
	if err == nil {
		InParallel(context.Background(), len(r.Lanes), func(i int) { all[i] = whatIfsOf(r, i, text) })
	}
	return all
}

// WhatIfsOf returns one lane's part of [WhatIfs].
func WhatIfsOf(r *record.Recording, lane int) []WhatIf {
	text, err := r.Scenario.MarshalJSON()
	if err != nil {
		return nil
	}
	return whatIfsOf(r, lane, text)
}

func whatIfsOf(r *record.Recording, lane int, scenario []byte) []WhatIf {
	if r.Trial != nil {
		return nil
	}
	x := experiment{run: r, lane: &r.Lanes[lane], text: scenario, budget: rerunBudget / int64(len(r.Lanes))}
	return x.runAll()
}

// experiment is the reruns of one lane.
type experiment struct {
	run     *record.Recording
	lane    *record.Lane
	text    []byte
	base    *spec.Scenario
	finding *record.Finding
	budget  int64
	reruns  int
	results []WhatIf
}

func (x *experiment) runAll() []WhatIf {
	d := diagnosis.Of(x.run, x.lane)
	x.finding = d.Worst()
	if x.finding == nil || x.lane.KernelEvents == 0 || x.finding.Harm == record.Halt {
		return nil
	}
	blame := d.Blame(x.finding)
	if len(blame.Entries)+len(blame.Others)+len(blame.Options)+len(blame.Suspects) == 0 {
		return nil
	}
	x.base = x.parse()
	if x.base == nil {
		return nil
	}
	var harmless []int
	for _, entry := range blame.Entries {
		if result, ran := x.without(entry); ran {
			x.results = append(x.results, result)
			if !result.Helps {
				harmless = append(harmless, entry)
			}
		}
	}
	for _, option := range blame.Options {
		x.tryOption(option, true)
	}
	x.tryUnblamedEntries(harmless, blame.Others)
	for _, option := range blame.Suspects {
		x.tryOption(option, false)
	}
	return x.results
}

// tryUnblamedEntries tries the entries that the explanation does not blame. If leaving out any single entry does not
// help, but leaving out several does, then each of them is enough to cause the harm.
func (x *experiment) tryUnblamedEntries(harmless, others []int) {
	const maxOthers = 4
	for _, entry := range others[max(len(others)-maxOthers, 0):] {
		if result, ran := x.without(entry); ran && result.Helps {
			x.results = append(x.results, result)
		}
	}
	all := slices.Sorted(slices.Values(slices.Concat(harmless, others)))
	if len(all) < 2 || slices.ContainsFunc(x.results, func(w WhatIf) bool { return w.Helps && w.Entries != nil }) {
		return
	}
	result, ran := x.without(all...)
	if !ran || !result.Helps {
		return
	}
	for i := 0; len(all) > 2 && harmless != nil && i < len(all); i++ {
		if all[i] == harmless[0] {
			continue
		}
		if pair, ran := x.without(harmless[0], all[i]); ran && pair.Helps {
			result = pair
			break
		}
	}
	if len(result.Entries) == 2 {
		result.Summary += "; so either one alone is enough to cause it"
	} else {
		result.Summary += "; so more than one of them can cause it alone"
	}
	x.results = append(x.results, result)
}

func (x *experiment) parse(settings ...string) *spec.Scenario {
	o := spec.Options{Only: []string{x.lane.Name}, Set: settings, Sealed: true}
	if x.lane.Fleet != nil {
		o.Cluster = x.lane.Fleet.Focus
	}
	s, err := spec.Parse(x.run.Name, x.text, o)
	if err != nil {
		return nil
	}
	s.MeasureFrom = sim.Time(x.lane.MeasuredFrom) // or leaving out the first action would move it
	return s
}

func (x *experiment) without(entries ...int) (WhatIf, bool) {
	s := *x.base
	s.Timeline = nil
	for i := range x.base.Timeline {
		if !slices.Contains(entries, i+1) {
			s.Timeline = append(s.Timeline, x.base.Timeline[i])
		}
	}
	name := func(entry int) string {
		return fmt.Sprintf("“%s” at %s", x.run.Timeline[entry-1].What, x.run.When(x.lane.Firings[entry-1].First))
	}
	change := fmt.Sprintf("without any of the %d faults", len(entries))
	switch len(entries) {
	case 1:
		change = "without " + name(entries[0])
	case 2:
		change = "without both " + name(entries[0]) + " and " + name(entries[1])
	}
	result, _, ran := x.rerun(&s, change)
	result.Entries = entries
	return result, ran
}

// tryOption reruns the lane with an option changed. It drops a result that shows no difference, unless the
// explanation blamed the option.
func (x *experiment) tryOption(option record.Option, blamed bool) {
	lane, setting := "controllers."+x.lane.Name+".", option.Path+"="+option.Try
	paths, owner := []string{lane + "override."}, ""
	switch option.Controller {
	case "":
	case x.lane.Name:
		paths = []string{lane}
	default:
		paths, owner = []string{lane + "alongside." + option.Controller + ".", "alongside." + option.Controller + "."}, option.Controller+"'s "
	}
	for i := 0; i < len(paths) && x.affordable(); i++ {
		if s := x.parse(paths[i] + setting); s != nil {
			result, differs, ran := x.rerun(s, "with "+owner+option.Path+" set to "+option.Try)
			// A change that moved no metric at all never took effect, as when the timeline sets the same key.
			if ran && differs && (blamed || !result.unchanged) {
				x.results = append(x.results, result)
			}
			return
		}
	}
}

func (x *experiment) affordable() bool {
	return x.reruns < maxReruns && x.budget >= x.lane.KernelEvents
}

// rerun reports whether the lane went at all differently, and whether it ran to its end within the budget.
func (x *experiment) rerun(s *spec.Scenario, change string) (result WhatIf, differs, ran bool) {
	if !x.affordable() {
		return WhatIf{}, false, false
	}
	x.reruns++
	r := Describe(s)
	lane := &r.Lanes[0]
	newWatchedWorld(s, &s.Lanes[0], lane, record.Off, Watch{maxEvents: min(x.budget, 4*x.lane.KernelEvents+20_000)}).run()
	x.budget -= lane.KernelEvents
	if lane.Stopped != "" && lane.ScriptFailure == nil {
		return WhatIf{}, false, false
	}
	d := diagnosis.Of(r, lane)
	summary := d.Summarize()
	summary.Cause, summary.Alerts = "", ""
	if worst := d.Worst(); worst != nil && summary.Also == worst.Context {
		summary.Also = ""
	}
	result = WhatIf{Change: change, Verdict: summary.Verdict, Summary: summary.String(), Helps: diagnosis.Improved(x.finding, lane)}
	differs = !slices.Equal(lane.Values, x.lane.Values)
	if was := x.lane.Summary; d.Worst() != nil && d.Outcome(d.Worst()) == diagnosis.Of(x.run, x.lane).Outcome(x.finding) && summary.Verdict == was.Verdict && !result.Helps {
		result.Summary = "no change; " + summary.Outcome
		result.unchanged = true
	} else if !result.Helps {
		result.Summary = "the " + x.finding.Name + " is no better; " + result.Summary
	}
	return result, differs, true
}
