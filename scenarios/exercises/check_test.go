package exercises_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

func find(t *testing.T, name string) *exercises.Exercise {
	t.Helper()
	e, err := exercises.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return &e
}

func script(source string) spec.Script {
	return spec.Script{File: "hand-in.star", Data: []byte(source)}
}

func check(t *testing.T, e *exercises.Exercise, source string) *exercises.Grade {
	t.Helper()
	g, err := e.Check(t.Context(), script(source), explore.Lane)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// edited returns a script with each of some texts replaced by the one after it.
func edited(t *testing.T, source string, edits ...string) string {
	t.Helper()
	for pair := range slices.Chunk(edits, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the script has no %q", pair[0])
		}
		source = strings.Replace(source, pair[0], pair[1], 1)
	}
	return source
}

// faults lists the invariants that a run broke, and the metrics that it missed.
func faults(r *record.Recording) []string {
	names := r.Lanes[0].Broken()
	for _, x := range r.Lanes[0].Expectations {
		if !x.OK {
			names = append(names, x.Metric)
		}
	}
	return names
}

func explanation(r *record.Recording) string {
	text := r.Lanes[0].Summary.String()
	for _, x := range diagnosis.Of(r, &r.Lanes[0]).Explain() {
		for _, link := range x.Links {
			text += "\n" + link.Text
		}
	}
	return text
}

func TestEachStarterFailsForItsOwnReason(t *testing.T) {
	reasons := map[string]struct{ invariant, why string }{
		"close-the-loop": {"converges", "a change to a Pod does not trigger it"},
		"lost-event":     {"converges", "never reached it, and nothing else triggered it"},
		"crash":          {"no-double-create", "had restarted after its crash at 40s, and lost its in-memory state"},
		"double-create":  {"no-double-create", "in a cache 2.5s behind"},
		"go-quiet":       {"goes-quiet", "each of its own"},
		"finalizer":      {"no-leaks", "happened while it was down"},
		"no-leaks":       {"no-leaks", "for balancer-1 had succeeded but before it had recorded the result"},
		"grow-disk":      {"disk-not-full", "its resize began too late"},
		"failover":       {"no-lost-writes", "which db-2 had"},
		"scaler":         {"goes-quiet", "it reacts to the noise"},
	}
	for _, e := range exercises.All() {
		t.Run(e.Name, func(t *testing.T) {
			f, want := check(t, &e, e.Starter()).Failure, reasons[e.Name]
			if f == nil || f.Run.Name != e.Scenarios[0] {
				t.Fatal("it passes the scenario that start writes")
			}
			if !slices.Contains(f.Run.Lanes[0].Broken(), want.invariant) || !strings.Contains(explanation(f.Run), want.why) {
				t.Errorf("it fails %v, want %v; the explanation is:\n%s", faults(f.Run), want, explanation(f.Run))
			}
			if !slices.Contains(scenarios.Names(), e.Lesson) {
				t.Errorf("there is no lesson %s to send the learner to", e.Lesson)
			}
		})
	}
}

func TestEachSolutionPasses(t *testing.T) {
	for _, e := range exercises.All() {
		t.Run(e.Name, func(t *testing.T) {
			// A trial depends on its number alone, so the longer search takes in the real one.
			if lessontest.Thorough {
				e.FaultSearch.Trials *= 20
			} else {
				e.FaultSearch.Trials /= 5
			}
			g := check(t, &e, e.Solution())
			if f := g.Failure; f != nil {
				t.Fatalf("it fails %v:\n%s\n%s", faults(f.Run), explanation(f.Run), f.Scenario)
			}
			if !g.Passed() || g.Search.Made() != e.FaultSearch.Trials {
				t.Errorf("it was given %d trials of %d", g.Search.Made(), e.FaultSearch.Trials)
			}
		})
	}
}

func TestDoingNothingFails(t *testing.T) {
	const idle = "\ndef reconcile(ctx, key):\n    pass\n"
	for _, e := range exercises.All() {
		if g, err := e.Check(t.Context(), script(idle), explore.Lane); err == nil && g.Passed() {
			t.Errorf("%s: an empty reconcile passes", e.Name)
		}
		// With the right declaration it is not refused, and so must fail on its merits.
		declared := edited(t, e.Solution(), "def reconcile(", "def unused(") + idle
		if check(t, &e, declared).Passed() {
			t.Errorf("%s: an empty reconcile passes, under the solution's controller()", e.Name)
		}
	}
}

func TestAScriptCannotChangeTheTerms(t *testing.T) {
	type change struct{ exercise, from, to, refusal string }
	changes := []change{
		{"crash", "controller(", "controller(autoscales = True, ", "is not valid for this exercise"},
		{"crash", "controller(", "controller(database = True, ", "asks for a database"},
		{"go-quiet", `, needs = ["reports"]`, "", "is not valid for this exercise"},
		{"finalizer", `cloud = ["balancer"]`, `needs = ["cloud"]`, "does not declare a load balancer"},
		{"finalizer", ", finalizers = [FINALIZER]", "", "does not declare a finalizer"},
		{"scaler", `"target": "50%"`, `"target": "50%", "tolerance": 0.9`, "changes the autoscaling target"},
		{"scaler", "0.5, 2, 40", "0.5, 20, 40", "changes the autoscaling target"},
	}
	for _, name := range []string{"close-the-loop", "lost-event", "crash", "double-create", "grow-disk", "failover"} {
		changes = append(changes, change{name, "controller(", "controller(makesPods = False, ", "leaves the work to a built-in controller"})
	}
	for _, c := range changes {
		e := find(t, c.exercise)
		if _, err := e.Check(t.Context(), script(edited(t, e.Solution(), c.from, c.to)), explore.Lane); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s with %q for %q: got %v, want %q", c.exercise, c.to, c.from, err, c.refusal)
		}
	}
}

func TestAFailureIsAScenarioThatFollowsTheScript(t *testing.T) {
	e := find(t, "double-create")
	wrong := edited(t, find(t, "crash").Solution(), `"live"`, `"read-your-writes"`)
	g := check(t, e, wrong)
	if g.Search == nil || g.Failure == nil {
		t.Fatalf("want a script that only the search breaks, and got %+v", g)
	}
	folder := t.TempDir()
	for source, passes := range map[string]bool{wrong: false, e.Solution(): true} {
		if err := os.WriteFile(filepath.Join(folder, "hand-in.star"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		s, err := spec.Parse(filepath.Join(folder, "found.yaml"), []byte(g.Failure.Scenario), spec.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := lab.Run(s, record.Off).Passed(); got != passes {
			t.Errorf("passed is %v, want %v, with:\n%s", got, passes, source)
		}
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 7} {
		runtime.GOMAXPROCS(cores)
		if again := check(t, e, wrong).Failure; again.Scenario != g.Failure.Scenario {
			t.Errorf("on %d cores it finds:\n%s\nand not:\n%s", cores, again.Scenario, g.Failure.Scenario)
		}
	}
}

func TestAnInterruptIsNoPass(t *testing.T) {
	e := find(t, "lost-event")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	search := func(ctx context.Context, s *spec.Scenario, lane *spec.Lane, o explore.Options) (*explore.Report, error) {
		interrupt()
		return explore.Lane(ctx, s, lane, o)
	}
	for _, runs := range []int{len(e.Scenarios), 0} { // in the search, and then before the scenarios
		g, err := e.Check(ctx, script(e.Solution()), search)
		if err != nil || g.Passed() || !g.Interrupted || len(g.Runs) != runs {
			t.Errorf("got %+v and %v, want an interrupt after %d runs", g, err, runs)
		}
	}
}
