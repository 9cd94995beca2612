package simtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim/record"
)

func (f *Failure) headline() string {
	name := f.Invariant
	if strings.Contains(name, " ") {
		name = strconv.Quote(name)
	}
	return fmt.Sprintf("%s is broken at %s: %s", name, new(record.Recording).When(record.Time(f.At)), f.Detail)
}

// String reports the failure, or what was covered.
func (r *Result) String() string {
	f := r.Failure
	if f == nil {
		return r.passed()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s%s", f.headline(), r.stacks(), r.standingError())
	if f.Trial > 1 {
		fmt.Fprintf(&b, "Trial %d found it, with seed %d. ", f.Trial, r.Seed)
	} else {
		fmt.Fprintf(&b, "The seed is %d. ", r.Seed)
	}
	switch {
	case len(f.Faults) == 0:
		b.WriteString("It needs no fault.")
	case !r.finding.minimal:
		b.WriteString("It was not shrunk, so it may not need all of these faults:")
	case r.finding.trial.OnlyReordered():
		b.WriteString("It is a race, which needs no fault but only another order:")
	case len(f.Faults) == 1:
		b.WriteString("It needs one fault:")
	default:
		fmt.Fprintf(&b, "It needs each of these %d faults:", len(f.Faults))
	}
	for _, fault := range f.Faults {
		b.WriteString("\n  " + fault)
	}
	return b.String() + f.otherDifferences() + f.allowance()
}

func (r *Result) passed() string {
	masked := list("Not compared, because they differ between runs without faults:", r.Masked)
	if r.covered != "" {
		return fmt.Sprintf("No invariant broke in %d trials with seed %d: %s.", r.Trials, r.Seed, r.covered) + masked + list("Allowed by RBAC, but never used:", r.UnusedRBAC)
	}
	text := fmt.Sprintf("No invariant broke in %d reconciles and %d writes, with seed %d.", r.Reconciles, r.Writes, r.Seed)
	if r.finding.trial.Database != nil {
		text += " Postgres " + r.databaseTotals() + "."
	}
	return text + masked
}

func (r *Result) databaseTotals() string {
	return fmt.Sprintf("lost %s, with %s of downtime", record.Plural(r.LostWrites, "write"), record.Time(r.Downtime))
}

// list returns a heading and its items, each on a new line, or "" if there are no items.
func list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + heading + "\n  " + strings.Join(items, "\n  ")
}

// standingError returns a line about the reconciler's own error, unless the headline is about that, and any advice on it.
func (r *Result) standingError() (lines string) {
	v := r.finding.verdict
	if _, message, _ := strings.Cut(v.StandingError, ": "); message != "" && (r.Failure == nil || !strings.HasSuffix(r.Failure.Detail, message)) {
		lines = v.StandingError + "\n"
	}
	if v.Advice != "" {
		lines += v.Advice + "\n"
	}
	return lines
}

func (f *Failure) otherDifferences() string {
	const most = 20
	others := slices.DeleteFunc(slices.Clone(f.Differences), func(text string) bool { return text == f.Detail })
	if len(others) > most {
		others = append(others[:most], fmt.Sprintf("and %d more, which Failure.Differences has", len(others)-most))
	}
	return list("It also ends with these differences:", others)
}

// allowance returns the lines of Go that would allow what was found, if that is harmless.
func (f *Failure) allowance() string {
	const heading = "If that is harmless, allow it in the Scenario:"
	if f.swapped != "" {
		return list(heading, []string{fmt.Sprintf("Interchangeable: %#v,", []string{f.swapped})})
	}
	var lines []string
	if len(f.Ignore) > 0 {
		lines = append(lines, fmt.Sprintf("Ignore: %#v,", f.Ignore))
	}
	if len(f.skip) > 0 {
		lines = append(lines, fmt.Sprintf("Skip: %#v,", f.skip))
	}
	return list(heading, lines)
}

// stacks shows the goroutines that are to blame, each sort once.
func (r *Result) stacks() string {
	const most = 3
	if !slices.Contains([]string{NoPanic, NotStuck, NoLeakedGoroutine}, r.Failure.Invariant) && !r.finding.verdict.TriedRealCluster() {
		return ""
	}
	var shown []string
	for _, g := range r.finding.verdict.Stacks {
		if text := stack(g); !slices.Contains(shown, text) && len(shown) < most {
			shown = append(shown, text)
		}
	}
	return strings.Join(shown, "")
}

func stack(g gate.Goroutine) string {
	var b strings.Builder
	fmt.Fprintf(&b, "  goroutine [%s]\n", g.State)
	for _, frame := range g.UserFrames() {
		fmt.Fprintf(&b, "    %s\n      %s\n", frame.Function, frame.Place)
	}
	return b.String()
}
