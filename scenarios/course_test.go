package scenarios_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

// cures name, for each lesson, a failure, the one change that removes its
// cause, and words that the lane's sentence must use to explain it. The failure
// is that the metric is above the limit.
var cures = map[string]struct {
	lane, metric string
	limit        float64
	change, why  string
}{
	"open-loop":           {"open-loop", "replicas.steadyStateError", 0, "timeline.deletion.skip=true", "never looks"},
	"self-healing":        {"dead-node", "serving.settlingTime", 60, "plant.evictAfter=0s", "eviction of db-2 at 6m20s"},
	"missed-event":        {"edge", "replicas.steadyStateError", 0, "timeline.lost.dropEvents.count=0", "stuck at 1 of 3; the update at 10s never reached it"},
	"duplicate-event":     {"edge", "replicas.overshoot", 0, "timeline.repeat.skip=true", "arrived twice"},
	"out-of-order":        {"edge", "replicas.final", 2, "timeline.swap.skip=true", "in the wrong order"},
	"controller-crash":    {"edge-ignore", "replicas.steadyStateError", 0, "timeline.crash.crashController.for=5s", "came while it was down"},
	"double-create":       {"cached", "doubleCreates", 0, "api.watchDelay.Pod=0s", "counted 1 in a cache 2.5s behind, while the store held 3"},
	"expectations-expire": {"expectations", "doubleCreates", 0, "controllers.expectations.ttl=10m", "held back for 5m30s"},
	"coalescing":          {"edge", "replicas.settlingTime", 1, "api.latency=1ms", "each of the 10 updates"},
	"backoff":             {"default", "replicas.settlingTime", 361, "controllers.default.backoff.max=500ms", "slept 5m28s in backoff"},
	"slow-sensor":         {"delay-20s", "replicas.overshoot", 0, "controllers.delay-20s.counts=existing", "a sample 20s old"},
}

func parse(t *testing.T, name string, o spec.Options) *spec.Scenario {
	t.Helper()
	_, data, _ := scenarios.Lesson(name)
	s, err := spec.Parse(name+".yaml", data, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryFileIsInTheCourse(t *testing.T) {
	files, _ := filepath.Glob("*.yaml")
	for i := range files {
		files[i] = strings.TrimSuffix(files[i], ".yaml")
	}
	if names := slices.Sorted(slices.Values(scenarios.Names())); !slices.Equal(names, slices.Sorted(slices.Values(files))) {
		t.Errorf("the course has %v, and the folder %v", names, files)
	}
}

func TestLessonsAreCompleteAndPass(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			s := parse(t, name, spec.Options{})
			r := lab.Run(s, record.Off)
			if warnings := slices.Concat(s.Warnings, lab.Unfired(s, r)); !r.Passed() || len(warnings) > 0 {
				t.Errorf("passed is %v, with warnings: %v", r.Passed(), warnings)
			}
			if len(s.Lanes) < 2 || s.Title == "" || s.Chapter == "" || len(s.Try) == 0 {
				t.Error("a lesson needs two lanes, a title, a chapter and something to try")
			}
			for _, heading := range []string{"The question", "What to watch", "The fix", "In the real world"} {
				if !strings.Contains(s.Lesson, "## "+heading+"\n") {
					t.Errorf("the text lacks %q", heading)
				}
			}
			for i := range s.Lanes {
				if len(s.Lanes[i].Expect) == 0 {
					t.Errorf("nothing is expected of %s", s.Lanes[i].Name)
				}
			}
			for _, try := range s.Try {
				changed := lab.Run(parse(t, name, spec.Options{Set: try.Set}), record.Off)
				if slices.EqualFunc(r.Lanes, changed.Lanes, func(a, b record.Lane) bool { return slices.Equal(a.Values, b.Values) }) {
					t.Errorf("trying %v changes nothing", try.Set)
				}
			}
		})
	}
}

func TestAFailureGoesWithItsCause(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			c, ok := cures[name]
			if !ok {
				t.Fatal("no change is named that removes this lesson's cause")
			}
			with := lab.Run(parse(t, name, spec.Options{Only: []string{c.lane}}), record.Brief)
			without := lab.Run(parse(t, name, spec.Options{Only: []string{c.lane}, Set: []string{c.change}}), record.Off)
			i := with.MetricIndex(c.metric)
			if before, after := float64(with.Lanes[0].Values[i]), float64(without.Lanes[0].Values[i]); before <= c.limit || after > c.limit {
				t.Errorf("%s of %s is %v, and %v with %s; want it above %v and then not", c.metric, c.lane, before, after, c.change, c.limit)
			}
			if sentence := with.Lanes[0].Summary.String(); !strings.Contains(sentence, c.why) {
				t.Errorf("%q does not say %q", sentence, c.why)
			}
		})
	}
}

func TestTheStarterMeetsItsOwnExpect(t *testing.T) {
	s, err := spec.Parse("starter.yaml", scenarios.Starter(), spec.Options{})
	if err != nil || !lab.Run(s, record.Off).Passed() {
		t.Errorf("it does not (%v)", err)
	}
}

// chains are, for each lesson, what the explanation of its failure must say, in order.
var chains = map[string][]string{
	"open-loop":           {"db-2 was deleted by the user", "watches nothing", "no pass since 41s"},
	"self-healing":        {"was created by dead-node", "deleted by the node controller", "no heartbeat", "the node of db-2 dies"},
	"missed-event":        {"replicas 1 → 3", "was dropped before it reached edge", "no pass since 10s"},
	"duplicate-event":     {"making 4 of 3", "a second time", "arrives twice"},
	"out-of-order":        {"1 → 5", "held back", "out of order", "from 1 to 0", "from 0 to 4"},
	"controller-crash":    {"was lost, since edge-ignore was down", "filtered it out", "the controller crashes"},
	"double-create":       {"was created by cached", "counted 1 Pod in a cache 2.5s behind, while the store held 3", "requeue timer"},
	"expectations-expire": {"counted 1 Pod", "did not reach it until 8m30s", "resync", "stalls for 8m"},
	"coalescing":          {"began at 3.15s", "replicas 3 → 5", "already overruled"},
	"backoff":             {"backoff of 5m28s", "17 passes in a row had failed", "InternalError, for 6m"},
	"slow-sensor":         {"counted 1 ready, from a sample 20s old", "of 3 Pods", "woken by a sample"},
}

func TestEveryLessonsFailureIsExplained(t *testing.T) {
	for _, name := range scenarios.Names() {
		r := lab.Run(parse(t, name, spec.Options{Only: []string{cures[name].lane}}), record.Full)
		r.Name, r.Title, r.Lesson = "", "", "" // the explanation must not lean on these
		text := fmt.Sprint(why.Lane(r, &r.Lanes[0]))
		rest, found := text, false
		for _, want := range chains[name] {
			if _, rest, found = strings.Cut(rest, want); !found {
				break
			}
		}
		if !found {
			t.Errorf("%s: want %q in:\n%s", name, chains[name], text)
		}
	}
}
