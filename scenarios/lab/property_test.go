package lab_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 and a
// higher -rapid.checks to search further.
func TestMain(m *testing.M) {
	checks := "25"
	if lessontest.Thorough {
		checks = "100"
	}
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", checks)); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func oneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawController(t *rapid.T, name string) string {
	options := oneOf(t, "type", "open-loop", "watchdog", "edge", "edge, onRestart: replay", "level", "level, counts: ready",
		"level, queue: classic, workers: 3, coalesce: 1s", "cached", "cached, requeueAfter: 2s, predicate: generation",
		"cached, guard: expectations, ttl: 20s", "cached, guard: names", "cached, guard: read-your-writes")
	return fmt.Sprintf("{name: %s, type: %s}", name, options)
}

// drawAction returns an action whose effect is over within 100 s.
func drawAction(t *rapid.T) string {
	kind, lasts := oneOf(t, "kind", "Pod", "PostgresCluster", "any"), oneOf(t, "for", "1ms", "3s", "20s", "100s")
	verb, target := oneOf(t, "verb", "any", "create", "delete", "patch", "list"), oneOf(t, "target", "primary", "replica", "random")
	mangle := fmt.Sprintf("{kind: %s, probability: %s, for: %s}", kind, oneOf(t, "probability", "0.3", "1"), lasts)
	edit := fmt.Sprintf("set: {replicas: %d}", rapid.IntRange(0, 5).Draw(t, "replicas"))
	return oneOf(t, "action", edit, edit, edit,
		"deletePod: {count: 2}",
		fmt.Sprintf("deletePod: {target: %s, for: %s}", target, lasts),
		fmt.Sprintf("killPostgres: {target: %s, for: %s}", target, lasts),
		fmt.Sprintf("failNode: {target: %s, for: %s}", target, lasts),
		"dropEvents: "+mangle, "duplicateEvents: "+mangle, "reorderEvents: "+mangle,
		fmt.Sprintf("stallWatch: {kind: %s, for: %s}", kind, lasts),
		fmt.Sprintf("breakWatch: {kind: %s, for: %s}", kind, lasts),
		fmt.Sprintf("crashController: {for: %s, staleBy: %s}", lasts, oneOf(t, "staleBy", "0s", "30s")),
		fmt.Sprintf("failCalls: {verb: %s, applied: %t, error: %s, for: %s}", verb, rapid.Bool().Draw(t, "applied"), oneOf(t, "error", "Timeout", "NotFound", "Conflict"), lasts),
		fmt.Sprintf("slowCalls: {verb: %s, latency: {min: 1s, max: 9s}, for: %s}", verb, lasts),
		fmt.Sprintf("apiOutage: {for: %s}", lasts))
}

// drawnScenario is a random scenario, in parts that a test can change.
type drawnScenario struct {
	world           string
	lanes, timeline []string
}

func draw(t *rapid.T) drawnScenario {
	d := drawnScenario{world: fmt.Sprintf(`
duration: 4m
seed: %d
cluster: {replicas: %d}
plant: {nodes: %s, podStart: {min: 1s, max: 9s}, nodeGrace: 20s, evictAfter: 30s}
api: {latency: %s, watchDelay: %s}
sensors: {ready: {period: 20s, delay: {min: 1s, max: 3s}, noise: 0.2, window: 5s}}
`, rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 4).Draw(t, "replicas"), oneOf(t, "nodes", "enough", "3"),
		oneOf(t, "latency", "0s", "5ms", "{median: 5ms, p99: 200ms}"), oneOf(t, "watchDelay", "0s", "{min: 0s, max: 3s}"))}
	for i := range rapid.IntRange(1, 3).Draw(t, "lanes") {
		d.lanes = append(d.lanes, drawController(t, fmt.Sprint("lane", i)))
	}
	for range rapid.IntRange(0, 10).Draw(t, "entries") {
		d.timeline = append(d.timeline, fmt.Sprintf("{at: %ds, %s}", 5*rapid.IntRange(0, 24).Draw(t, "at"), drawAction(t)))
	}
	if rapid.Bool().Draw(t, "triggered") { // one that a lane's first create sets off
		d.timeline = append(d.timeline, fmt.Sprintf("{when: {verb: create}, %s}", drawAction(t)))
	}
	return d
}

func (d drawnScenario) String() string {
	return fmt.Sprintf("%scontrollers: [%s]\ntimeline: [\n  %s]\n", d.world, strings.Join(d.lanes, ", "), strings.Join(d.timeline, ",\n  "))
}

func TestOneSeedGivesTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		runtime.GOMAXPROCS(1)
		alone := encode(t, run(t, d.String()))
		runtime.GOMAXPROCS(8)
		if !bytes.Equal(alone, encode(t, run(t, d.String()))) {
			t.Fatalf("the recordings differ:\n%s", d)
		}
	})
}

func TestALaneDoesNotDependOnItsNeighbours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		together := run(t, d.String())
		last := len(d.lanes) - 1
		d.lanes = d.lanes[last:]
		alone := run(t, d.String())
		together.Lanes, together.Scenario, together.Lanes[last].Position = together.Lanes[last:], alone.Scenario, 0
		if !bytes.Equal(encode(t, together), encode(t, alone)) {
			t.Fatalf("the lane ran differently alone:\n%s", d)
		}
	})
}

func TestThePastStaysPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		before := run(t, d.String())
		at := 5 * rapid.IntRange(0, 30).Draw(t, "at")
		d.timeline = slices.Insert(d.timeline, rapid.IntRange(0, len(d.timeline)).Draw(t, "place"), fmt.Sprintf("{at: %ds, %s}", at, drawAction(t)))
		after := run(t, d.String())
		past := func(l *record.Lane) []record.Event {
			return events(l, func(e *record.Event) bool { return e.At.Seconds() < float64(at) })
		}
		for i := range before.Lanes {
			if a, b := past(&before.Lanes[i]), past(&after.Lanes[i]); !slices.EqualFunc(a, b, sameEvent) {
				t.Fatalf("an entry at %ds changed what came before:\n%s\n%s", at, cmp.Diff(a, b), d)
			}
		}
	})
}

func sameEvent(a, b record.Event) bool {
	x, y := a.Read, b.Read
	a.Read, b.Read, a.Entry = nil, nil, b.Entry // the entries after a new one are renumbered
	return a == b && (x == y || x.Value == y.Value && x.Truth == y.Truth && slices.Equal(x.Versions, y.Versions))
}

func TestLevelConvergesOnceFaultsStop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		d.lanes = []string{"level", "{name: classic, type: level, queue: classic, workers: 2}", "watchdog"}
		r := lab.Run(parse(t, d.String(), "duration=15m"), record.Off)
		for i := range r.Lanes {
			if l := &r.Lanes[i]; len(l.Violations) > 0 || l.Stopped != "" {
				t.Fatalf("%s: %+v %s\n%s", l.Name, l.Violations, l.Stopped, d)
			}
		}
	})
}

func TestRecordingChangesNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := parse(t, draw(t).String())
		on, off := lab.Run(s, record.Full), lab.Run(s, record.Off)
		for i := range on.Lanes {
			a, b := &on.Lanes[i], &off.Lanes[i]
			if !slices.Equal(a.Values, b.Values) || !slices.Equal(a.Broken(), b.Broken()) || len(b.Events)+len(b.Series)+len(b.Versions) > 0 {
				t.Fatalf("%s: %v with recording, and %v without", a.Name, a.Values, b.Values)
			}
		}
	})
}

// A saved recording reads back whole, can be explained, and holds a scenario
// that gives the same run again.
func TestARecordingStandsAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		saved := encode(t, run(t, d.String()))
		r, err := upgrade.Decode(saved)
		if err != nil || !bytes.Equal(encode(t, r), saved) {
			t.Fatalf("the recording did not read back (%v):\n%s", err, d)
		}
		scenario, err := r.Scenario.MarshalJSON()
		if err != nil || !bytes.Equal(encode(t, run(t, string(scenario))), saved) {
			t.Fatalf("its scenario gave another run (%v):\n%s", err, scenario)
		}
		for i := range r.Lanes {
			if s := r.Lanes[i].Summary; s.Outcome == "" || s.Verdict == record.Failed && s.Cause == "" {
				t.Fatalf("%s has no explanation: %q\n%s", r.Lanes[i].Name, s, d)
			}
		}
	})
}

func TestAnySignalCanBeExplained(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		r := lab.Run(parse(t, d.String(), "signal="+oneOf(t, "signal", "ready", "serving", "seen"), "duration="+oneOf(t, "end", "61s", "4m")), record.Brief)
		for i := range r.Lanes {
			if s := r.Lanes[i].Summary; s.Outcome == "" || s.Verdict == record.Failed && s.Cause == "" {
				t.Fatalf("%s has no explanation: %q\n%s", r.Lanes[i].Name, s, d)
			}
		}
	})
}
