package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// Example is a finding as a scenario of its own.
type Example struct {
	// File is its text. Unless Alone, it has other lanes too.
	File  string
	Alone bool
	// Run is a run of that text, with the one lane, and Violation the finding's in it.
	Run       *record.Recording
	Violation record.Violation
	Faults    []FaultDescription
	// Explained is false if the budget ended first. Run then only describes the scenario.
	Explained bool
	// Why explains the violation, if there was time to.
	Why []diagnosis.Explanation
}

// FaultDescription is a fault in words, and as a file has it.
type FaultDescription struct {
	Class Class       `json:"class"`
	At    record.Time `json:"at"`
	Text  string      `json:"text"`
	Entry string      `json:"entry"`
}

// Headline says what was found, as a clause about the lane.
func Headline(v record.Violation) string {
	if v.Invariant == Stopped {
		return "is stopped"
	}
	return "breaks " + v.Invariant
}

// example writes a finding as a scenario of some duration, and explains it unless the context ends first.
func (g *laneSubject) example(ctx context.Context, r *Report, duration sim.Time) (*Example, error) {
	f := r.Finding
	c := spec.Case{Title: r.Lane + " " + Headline(f.Violation), Duration: duration, Comments: make([]string, len(f.Faults))}
	for i := range f.Faults {
		c.Faults = append(c.Faults, g.actions.Timed(&f.Faults[i]))
	}
	s, err := spec.Parse(r.Scenario, []byte(g.File(c)), spec.Options{Only: []string{r.Lane}, Sealed: true})
	if err != nil {
		return nil, fmt.Errorf("trial %d %s, but cannot be written as a scenario: %w", f.Trial, Headline(f.Violation), err)
	}
	x, firings := &Example{Alone: g.Alone, Run: lab.Describe(s), Violation: f.Violation}, f.Firings
	// What is said of the file comes from running it if there is time, so it is known to fail as it says.
	if replayed := g.replayWithin(ctx, s, f.Violation.Invariant); replayed != nil {
		if replayed.violation == nil {
			return nil, fmt.Errorf("trial %d %s, but not when it is run again: this is a bug in loopsim", f.Trial, Headline(f.Violation))
		}
		x.Run, x.Violation, x.Why, x.Explained = replayed.run, *replayed.violation, replayed.explanations, true
		firings = replayed.firings
	}
	for i, e := range x.Run.Timeline[len(g.Scenario.Timeline):] {
		when, what := c.Faults[i].Text()
		told := FaultDescription{Class: f.Faults[i].Class, At: firings[i].First, Text: e.What, Entry: "{" + when + ", " + what + "}"}
		if firings[i].Count == 0 { // the run ended before it was due
			told.At = record.Time(f.Faults[i].At)
		}
		if e.When != "" {
			told.Text = e.When + ", " + e.What
		}
		x.Faults, c.Comments[i] = append(x.Faults, told), fmt.Sprintf("Fault %d: %s.", i+1, told.Text)
	}
	c.Preface = preface(r, x)
	x.File = g.File(c)
	return x, nil
}

// FileBeginning is how the file of every [Example] begins.
const FileBeginning = "# " + foundBy

const foundBy = "Found by `loopsim explore`"

func preface(r *Report, x *Example) string {
	f, v := r.Finding, x.Violation
	paragraphs := []string{
		fmt.Sprintf(foundBy+", in trial %d of %s with seed %d.", f.Trial, r.Scenario, r.Seed),
		fmt.Sprintf("%s %s at %s: %s.", r.Lane, Headline(v), x.Run.When(v.At), v.Detail),
	}
	switch {
	case len(f.Faults) == 0:
		paragraphs[1] += " It needs no added fault."
	case len(f.Faults) == 1:
		paragraphs[1] += " Without the fault below, it does not."
	case f.Minimal:
		paragraphs[1] += " Without any one of the faults below, it does not."
	default:
		paragraphs[1] += " The shrinking did not finish, so some faults below may not matter."
	}
	return strings.Join(append(paragraphs, "`loopsim why` on this file gives the chain of causes, and `loopsim step` shows it event by event."), "\n\n")
}

// shortest returns how long a finding's file must run to break the same invariants. One
// that is judged at the end is given all its time, or a slow recovery would pass for none. So is
// any, if the context ends first.
func (g *laneSubject) shortest(ctx context.Context, f *Finding) sim.Time {
	full, own := g.settled(f.Faults), g.Scenario.Duration
	if ctx.Err() != nil {
		return full
	}
	broken := func(end sim.Time) (names []string) {
		for _, v := range g.outcome(g.trialWith(ctx, f.Faults, end).Run()).Violations {
			names = append(names, v.Invariant)
		}
		return names
	}
	switch {
	case len(f.Faults) == 0 && slices.Contains(broken(own), f.Violation.Invariant):
		return own
	case sim.Time(f.Violation.At) == full:
		return full
	}
	want := broken(full)
	for _, more := range []time.Duration{0, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute} {
		end := own + more
		if end >= full {
			break
		}
		got := broken(end)
		if ctx.Err() != nil { // this run or the full one was cut short, so they cannot be compared
			break
		}
		if slices.Equal(got, want) {
			return end
		}
	}
	return full
}
