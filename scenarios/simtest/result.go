package simtest

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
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
	// LostWrites counts the acknowledged commits that a [Database] lost. Downtime is for how long its clients could
	// not commit, weighted by their share.
	LostWrites int
	Downtime   time.Duration
	// Reader has the objects as the trial left them, and the Events that it recorded. It is nil
	// if the trial is stuck or tried to reach a real cluster, and is not safe for concurrent use.
	Reader client.Reader
	// Warnings are about what may make the trials less telling, such as a fault that hit nothing, or a
	// reconciler that wrote nothing.
	Warnings []string
	// Masked lists what was not compared, because it differs between runs without faults.
	Masked []string
	// UnusedRBAC lists the resources and verbs of [Scenario.RBAC] that no trial used.
	UnusedRBAC []string

	finding finding
	covered string
}

// Failure is a broken invariant, and the faults that break it.
type Failure struct {
	Invariant string
	// At is the virtual time since the trial began.
	At     time.Duration
	Detail string
	// Differences are all the ways in which the trial ended unlike a run without faults.
	Differences []string
	// Ignore has the rules for [Scenario.Ignore] that would allow those, or the change that was not quiet or idempotent.
	Ignore []string
	// Trial is the number of the one that found it, from 1.
	Trial int
	// Faults are in words, each with its time. Unless the result's Reader is nil, none can be spared.
	Faults []string
	// YAML repeats the trial. Save it, and name the file as [Scenario.File], in place of any Faults.
	YAML string

	// swapped is a pattern for Interchangeable that would allow all the differences, or "".
	swapped string
	// skip has the checks whose differences no rule of Ignore is for.
	skip []string
}

func (e *experiment) result(f finding) *Result {
	t, v := f.trial, f.verdict
	r := &Result{Seed: t.Seed, Trials: 1, Reconciles: v.Reconciles, Writes: v.Written, LostWrites: v.LostWrites, Downtime: v.Downtime, finding: f}
	r.Warnings, r.Masked, r.UnusedRBAC = slices.Concat(v.Warnings, e.unrepeatedWarnings()), e.reference.Load().Masked(), e.plan.Policy.Unused()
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
		} else if fired.Absent != "" && len(v.Violations) == 0 {
			r.Warnings = append(r.Warnings, "this fault left out "+fired.Absent+", because no Pod or node had that name at the time: "+words)
		}
		if fired.Count > 0 {
			words = "at " + new(record.Recording).When(fired.First) + ", " + words
		}
		faults = append(faults, words)
	}
	switch {
	case len(v.Violations) > 0 || v.Written > 0 || t.EndsWithSteps || len(t.Programs) > 0:
	case v.Reconciles == 0:
		r.Warnings = append(r.Warnings, "nothing was reconciled: check that Setup adds a controller, and that it watches a kind in Objects or Steps")
	default:
		r.Warnings = append(r.Warnings, "the reconciler never wrote anything, so there was little for a fault to break: check that Objects has all that it reads")
	}
	if broken := f.violation(v); broken != nil {
		r.Failure = &Failure{Invariant: broken.Invariant, At: sim.Time(broken.At), Detail: broken.Detail, Trial: f.number, Faults: faults}
		r.Failure.addDifferences(t, v)
		r.Failure.YAML = f.file(r.Failure.headline(), comments[len(comments)-len(f.added):])
	}
	return r
}

func (f *Failure) addDifferences(t *trial.Trial, v *trial.Verdict) {
	rules := slices.Clone(v.Hiding)
	for _, m := range v.Mismatches {
		f.Differences = append(f.Differences, m.Text)
		if m.Text == f.Detail && m.At > 0 {
			f.At = m.At
		}
		if m.Rule != (state.Rule{}) {
			rules = append(rules, m.Rule)
		} else if !slices.Contains(f.skip, m.Check) {
			f.skip = append(f.skip, m.Check)
		}
	}
	if !slices.Contains(f.Differences, f.Detail) && f.Invariant != GoesQuiet && f.Invariant != Idempotent { // no allowance would help
		f.skip = nil
		return
	}
	for _, rule := range rules {
		if rule.Path == "" || !slices.Contains(rules, state.Rule{Kind: rule.Kind}) {
			f.Ignore = append(f.Ignore, rule.String())
		}
	}
	slices.Sort(f.Ignore)
	f.Ignore = slices.Compact(f.Ignore)
	if v.Differs() && f.Invariant == Converges {
		f.swapped = t.Reference.SwappedNames(v.State)
	}
}

func (f *finding) file(preface string, comments []string) string {
	h := f.trial.Harness
	h.Timeline = h.Timeline[:len(h.Timeline)-len(f.added)]
	return h.File(preface, f.added, comments)
}

// Record makes the trial again, and writes a recording of it for `loopsim step`, `why` and `plot`.
func (r *Result) Record(w io.Writer) error { return r.record(w, "") }

// record takes the command that replays the trial, if there is one.
func (r *Result) record(w io.Writer, replay string) error {
	recording, err := r.recording()
	if err != nil {
		return err
	}
	recording.Trial.Replay = replay
	return record.Write(w, recording)
}

func (r *Result) recording() (*record.Recording, error) {
	f := r.finding
	if f.verdict.Server == nil {
		return nil, errors.New("a trial that is stuck, or that tries to reach a real cluster, cannot be recorded")
	}
	t, v := *f.trial, f.verdict
	if t.Source == "" {
		t.Source, t.NotBefore = f.file(t.Name, make([]string, len(f.added))), min(t.NotBefore, t.Duration+t.Quiet)
		v = t.Run()
		if r.Failure != nil && f.violation(v) == nil { // it may be what a slow timer does
			t.NotBefore = f.trial.NotBefore
			v = t.Run()
		}
	}
	if v.Server == nil || r.Failure != nil && f.violation(v) == nil {
		return nil, errUnrepeatable
	}
	return t.Recording(v), nil
}

var errUnrepeatable = errors.New("the trial has a different result when it is repeated. It depends on something that the seed does not control: " +
	"the order of a map, a random number, or state that persists between trials and that BeforeTrial does not reset")
