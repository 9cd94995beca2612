package report

import (
	"fmt"
	"strconv"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// ExplorePage prints what the search of a lane found or else what it covered.
func ExplorePage(p *term.Page, r *explore.Report) {
	if r.Example != nil {
		printFinding(p, r)
		return
	}
	if r.Inconclusive() {
		p.Hang(p.Paint(term.Dim, "?")+" ", 2, term.Bold, exploreVerdict(r))
		return
	}
	p.Hang(mark(p, false)+" ", 2, term.Bold, exploreVerdict(r))
	p.Line()
	p.Para(2, term.Plain, describeCoverage(r))
	if len(r.Coverage) > 0 && r.Made() > 1 {
		p.Line()
		p.Line("  ", p.Paint(term.Dim, fmt.Sprintf("%-13s %9s %9s", "fault", "trials", "hit in")))
		for _, c := range r.Coverage {
			p.Line(fmt.Sprintf("  %-13s %9d %9d  ", c.Class, c.Trials, c.Hit), p.Paint(term.Dim, c.Class.Doc()))
		}
	}
	p.Line()
	if r.Idle != 0 {
		p.Para(2, term.Plain, "This lane has nothing for "+decl.Or(r.Idle.Names())+" to hit.")
	}
	p.Para(2, term.Plain, "This is not a proof: a schedule that was not tried may still break it.")
}

// printFinding prints a counter-example: its faults, and why they break the lane.
func printFinding(p *term.Page, r *explore.Report) {
	x := r.Example
	p.Hang(mark(p, true)+" ", 2, term.Bold, exploreVerdict(r))
	p.Line()
	p.Para(2, term.Plain, describeDiscovery(r.Finding))
	width := 0
	for _, f := range x.Faults {
		width = max(width, len(x.Run.Stamp(f.At)))
	}
	for _, f := range x.Faults {
		timed(p, x.Run.Stamp(f.At), width, f.Text)
	}
	p.Line()
	if !x.Explained {
		p.Para(2, term.Plain, "The budget ended before this could be explained. To get the causes, run `loopsim why` on the saved scenario.")
		return
	}
	p.Para(2, term.Plain, r.Lane+": "+x.Run.Lanes[0].Summary.String()+".")
	Explanations(p, x.Run.Clock, x.Why)
}

func exploreVerdict(r *explore.Report) string {
	if x := r.Example; x != nil {
		return fmt.Sprintf("%s %s at %s: %s.", r.Lane, explore.Headline(x.Violation), x.Run.When(x.Violation.At), x.Violation.Detail)
	}
	switch {
	case r.Inconclusive() && r.Ended == explore.Interrupted:
		return r.Lane + ": interrupted before the first trial had finished."
	case r.Inconclusive():
		return r.Lane + ": the budget ended before the first trial had finished. Raise --budget, or shorten the scenario."
	}
	text := fmt.Sprintf("%s: no violation in %s", r.Lane, record.Plural(r.Made(), "trial"))
	if r.Shard.Partial() {
		text += " of shard " + r.Shard.String()
	}
	switch r.Ended {
	case explore.BudgetSpent:
		text += ", which used up the budget"
	case explore.Interrupted:
		text += ", before it was interrupted"
	case explore.AllTried, explore.Found:
	}
	return text + "."
}

func describeDiscovery(f *explore.Finding) string {
	text := "Trial " + strconv.Itoa(f.Trial) + ", a random one, found it"
	if f.Systematic {
		text = "Trial " + strconv.Itoa(f.Trial) + ", a systematic one, found it"
	}
	switch left := len(f.Faults); {
	case left == 0:
		return "It needs no added fault: the scenario alone causes this."
	case !f.Minimal:
		return text + ". The shrinking did not finish, so some of these may not matter:"
	case f.Drawn == 1:
		return text + " with one fault:"
	case left == f.Drawn:
		return fmt.Sprintf("%s with %d faults, and all of them are needed:", text, left)
	case left == 1:
		return fmt.Sprintf("%s with %d faults. One is enough:", text, f.Drawn)
	default:
		return fmt.Sprintf("%s with %d faults. These %d are all needed:", text, f.Drawn, left)
	}
}

func describeCoverage(r *explore.Report) string {
	text := fmt.Sprintf("%d systematic and %d random, with seed %d. ", r.Systematic, r.Random, r.Seed)
	switch {
	case r.Writes == 0:
		return text + "The run without faults makes no write, so a fault has little to interrupt. Give the timeline some work, such as set: {replicas: 3}."
	case r.Shard.Partial() || r.Planned == 1:
		return text + "The run without faults makes " + record.Plural(r.Writes, "write") + "."
	case r.Systematic < r.Planned || !r.Paired:
		return text + fmt.Sprintf("It did not finish the systematic trials, which inject faults at the fault-free run's %s and at the writes that a fault causes.", record.Plural(r.Writes, "write"))
	default:
		return text + fmt.Sprintf("The systematic trials injected faults at the fault-free run's %s, and again at the writes that a fault causes.", record.Plural(r.Writes, "write"))
	}
}
