package simtest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Result is that of one trial: the one that failed, as shrunk, or else the one with the scenario's own faults.
type Result struct {
	// Failure is nil if every invariant held.
	Failure *Failure
	Seed    uint64
	// Trials is how many were made.
	Trials int
	// Reconciles counts the trial's reconciles, and Writes the calls by which they tried to change something.
	Reconciles, Writes int
	// Reader has the objects as the trial left them, and the Events that it recorded. It is nil
	// if the trial is stuck or tried to reach a real cluster, and is not safe for concurrent use.
	Reader client.Reader
	// Warnings name the scenario's faults that hit nothing, and say if nothing was reconciled.
	Warnings []string

	finding finding
	covered string
}

// Failure is a broken invariant, and the faults that break it.
type Failure struct {
	Invariant string
	// At is the virtual time since the trial began.
	At     time.Duration
	Detail string
	// Trial is the number of the one that found it, from 1.
	Trial int
	// Faults are in words, each with its time. Unless the result's Reader is nil, none can be spared.
	Faults []string
	// YAML repeats the trial. Save it, and name the file as [Scenario.File], in place of any Faults.
	YAML string
}

func (e *experiment) result(f finding) *Result {
	t, v := f.trial, f.verdict
	r := &Result{Seed: t.Seed, Trials: 1, Reconciles: v.Reconciles, Writes: v.Written, finding: f}
	if v.Server != nil {
		r.Reader = trial.Reader(v.Server)
	}
	var faults, comments []string
	for i := range t.Timeline {
		entry, fired := lab.DescribeEntry(&t.Timeline[i], record.Clock{}, false), v.Firings[i]
		if entry.Action == "" {
			continue
		}
		words := strings.TrimPrefix(entry.When+", "+entry.What, ", ")
		comments = append(comments, strings.ToUpper(words[:1])+words[1:]+".")
		if fired.Hits == 0 && len(v.Violations) == 0 {
			r.Warnings = append(r.Warnings, "this fault affected nothing, so check its kind, its verb and its time: "+words)
		}
		if fired.Count > 0 {
			words = "at " + new(record.Recording).When(fired.First) + ", " + words
		}
		faults = append(faults, words)
	}
	if v.Reconciles == 0 && len(v.Violations) == 0 {
		r.Warnings = append(r.Warnings, "nothing was reconciled: check that Setup adds a controller, and that it watches a kind in Objects or Steps")
	}
	if broken := f.violation(v); broken != nil {
		r.Failure = &Failure{Invariant: broken.Invariant, At: sim.Time(broken.At), Detail: broken.Detail, Trial: f.number, Faults: faults}
		r.Failure.YAML = f.file(r.Failure.headline(), comments[len(comments)-len(f.added):])
	}
	return r
}

func (f *finding) file(preface string, comments []string) string {
	h := f.trial.Harness
	h.Timeline = h.Timeline[:len(h.Timeline)-len(f.added)]
	return h.File(preface, f.added, comments)
}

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
	switch {
	case f == nil && r.covered != "":
		return fmt.Sprintf("No invariant broke in %d trials with seed %d: %s.", r.Trials, r.Seed, r.covered)
	case f == nil:
		return fmt.Sprintf("No invariant broke in %d reconciles and %d writes, with seed %d.", r.Reconciles, r.Writes, r.Seed)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s", f.headline(), r.stacks())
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
	case len(f.Faults) == 1:
		b.WriteString("It needs one fault:")
	default:
		fmt.Fprintf(&b, "It needs each of these %d faults:", len(f.Faults))
	}
	for _, fault := range f.Faults {
		b.WriteString("\n  " + fault)
	}
	return b.String()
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

// Record makes the trial again, and writes a recording of it for `loopsim step`, `why` and `plot`.
func (r *Result) Record(w io.Writer) error { return r.record(w, "") }

// record takes the command that replays the trial, if there is one.
func (r *Result) record(w io.Writer, replay string) error {
	f := r.finding
	if f.verdict.Server == nil {
		return errors.New("a trial that is stuck, or that tries to reach a real cluster, cannot be recorded")
	}
	t := *f.trial
	t.Source, t.NotBefore = f.file(t.Name, make([]string, len(f.added))), min(t.NotBefore, t.Duration+t.Quiet)
	v := t.Run()
	if r.Failure != nil && f.violation(v) == nil { // it may be what a slow timer does
		t.NotBefore = f.trial.NotBefore
		v = t.Run()
	}
	if v.Recording == nil || r.Failure != nil && f.violation(v) == nil {
		return errUnrepeatable
	}
	v.Recording.Trial.Replay = replay
	return record.Write(w, v.Recording)
}

var errUnrepeatable = errors.New("the trial has a different result when it is repeated. It depends on something that the seed does not control: " +
	"the order of a map, a random number, or state that persists between trials and that BeforeTrial does not reset")
