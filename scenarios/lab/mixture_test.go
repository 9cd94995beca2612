package lab_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// drawAnyController returns one of any type, with any of the words that its options take.
func drawAnyController(t *rapid.T, name string) string {
	typ := rapid.SampledFrom(catalog.Types).Draw(t, "type")
	text := fmt.Sprintf("{name: %s, type: %s", name, typ.Name)
	for _, f := range typ.New().Fields() {
		if s := f.Type.Scalar; s != nil && len(s.Words) > 1 && f.Name != "counts" && rapid.IntRange(0, 3).Draw(t, f.Name) == 0 {
			text += fmt.Sprintf(", %s: %s", f.Name, rapid.SampledFrom(s.Words).Draw(t, "word"))
		}
	}
	return text + oneOf(t, "deployment", "", "", ", copies: 2", ", copies: 2, leaderElection: true", ", qps: 5, syncPeriod: 40s", ", shards: 2, selector: app=postgres") +
		oneOf(t, "role", "", "", ", role: {resources: any, verbs: any}", ", role: {resources: any, verbs: [get, list, create, patch]}") + "}"
}

// drawMixture returns a scenario of anything in the catalog that will go together.
func drawMixture(t *rapid.T) drawnScenario {
	d := drawnScenario{world: fmt.Sprintf("duration: 4m\neventLimit: 30000\nseed: %d\napi: {watchDelay: %s}\ncluster: {replicas: 2%s%s}\n%s\n",
		rapid.Uint64().Draw(t, "seed"), oneOf(t, "watchDelay", "0s", "{min: 0s, max: 2s}"), oneOf(t, "database", "", ", protected: true", ", storage: 10Gi"),
		oneOf(t, "fleet", "", "", ", count: 3, namespaces: 2"), oneOf(t, "traffic", "", "", "traffic: {rate: 120/s}"))}
	d.world += oneOf(t, "probes", "", "probes: {startup: {failureThreshold: 9}, readiness: query}\n", "probes: {liveness: {period: 1s}, readiness: tcp}\n") +
		oneOf(t, "webhook", "", "webhook: {resources: [any, any/status], operations: [create, update, delete], servedBy: controller}\n")
	keepIfValid := func(next drawnScenario) {
		if _, err := spec.Parse("test.yaml", []byte(next.String()), spec.Options{}); err == nil {
			d = next
		}
	}
	d.lanes = []string{"level"}
	lane := drawAnyController(t, "lane")
	if rapid.Bool().Draw(t, "accompanied") {
		lane = strings.TrimSuffix(lane, "}") + ", alongside: [" + drawAnyController(t, "other") + "]}"
	}
	keepIfValid(drawnScenario{d.world, []string{lane}, nil})
	for range rapid.IntRange(1, 6).Draw(t, "entries") {
		a := rapid.SampledFrom(catalog.Actions()).Draw(t, "action")
		entry := fmt.Sprintf("{at: %ds, %s: %s}", 5*rapid.IntRange(0, 24).Draw(t, "at"), a.Name, a.Example)
		if rapid.IntRange(0, 5).Draw(t, "anew") == 0 {
			entry = "{at: 30s, deleteCluster: " + oneOf(t, "propagation", "background", "foreground", "orphan") + "}, {at: 70s, createCluster: {}}"
		}
		keepIfValid(drawnScenario{d.world, d.lanes, append(slices.Clip(d.timeline), entry)})
	}
	return d
}

func TestEveryMechanismCombinesWithTheOthers(t *testing.T) {
	lessontest.Slow(t)
	rapid.Check(t, func(t *rapid.T) {
		d := drawMixture(t)
		t.Logf("%s", d)
		on, off := run(t, d.String()), lab.Run(parse(t, d.String()), record.Off)
		l, saved := &on.Lanes[0], encode(t, on)
		if !slices.Equal(l.Values, off.Lanes[0].Values) || !slices.Equal(l.Broken(), off.Lanes[0].Broken()) {
			t.Fatalf("recording changed the result")
		}
		if _, err := upgrade.Decode(saved); err != nil || !bytes.Equal(saved, encode(t, run(t, d.String()))) {
			t.Fatalf("the recording does not read back, or differs from the next (%v)", err)
		}
		if s := l.Summary; s.Outcome == "" || strings.Contains(s.String(), "%!") || strings.Contains(s.String(), "NaN") {
			t.Fatalf("the sentence is %q", s)
		}
		if told := fmt.Sprint(diagnosis.Of(on, l).Explain()); strings.Contains(told, "%!") || len(l.Violations) > 0 && told == "[]" {
			t.Fatalf("the explanation of %v is %s", l.Violations, told)
		}
	})
}
