package lab_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const examples = "../../controllers/star/examples/"

// example returns the keys of a controller that is one of the example scripts.
func example(t failer, name string) string {
	source, err := os.ReadFile(examples + name + ".star")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return fmt.Sprintf("file: %s.star, source: %q", name, source)
}

// twins returns a built-in controller and its script, with the same options.
func twins(t failer, name, options string) []string {
	return []string{fmt.Sprintf("{name: builtin, type: %s%s}", name, options), fmt.Sprintf("{name: twin, %s%s}", example(t, name), options)}
}

func sameResults(t failer, r *record.Recording, builtin, twin *record.Lane) {
	t.Helper()
	results := func(l *record.Lane) map[string]any {
		all := map[string]any{"broken": l.Broken(), "stopped": l.Stopped}
		for i, m := range r.Metrics {
			all[m.Name] = float64(l.Values[i])
		}
		return all
	}
	if diff := cmp.Diff(results(builtin), results(twin), cmpopts.EquateNaNs()); diff != "" {
		t.Fatalf("-built in +script:\n%s", diff)
	}
}

func TestScriptTwinsGiveTheSameMetricsUnderRandomFaults(t *testing.T) {
	for _, name := range []string{"level", "cached"} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			d := draw(t)
			d.world = strings.Replace(d.world, "nodes: 3", "nodes: 5", 1) // a database needs one for each instance
			d.world += oneOf(t, "part", "", "", "traffic: {rate: 300/s}\n", "clients: {writeRate: 1MB/s}\n")
			d.lanes = twins(t, name, oneOf(t, "options", "", "", ", queue: classic, workers: 3, coalesce: 1s", ", predicate: generation, resync: 7s",
				", copies: 2", ", copies: 2, leaderElection: true", ", qps: 2, burst: 1, backoff: {base: 1s, max: 5s}", ", override: {cluster: {count: 4, namespaces: 2}}, shards: 2"))
			r := lab.Run(parse(t, d.String()), record.Off)
			sameResults(t, r, &r.Lanes[0], &r.Lanes[1])
		}))
	}
}

// Each pair takes the place of a lesson's first lane, with its world and its timeline.
func TestScriptTwinsGiveTheSameMetricsInTheLessons(t *testing.T) {
	for _, lesson := range lessontest.Names() {
		for _, name := range []string{"level", "cached"} {
			t.Run(lesson+"/"+name, func(t *testing.T) {
				_, text, _ := scenarios.Lesson(lesson)
				s := parse(t, string(text))
				if s.Has(api.LinearPart) {
					t.Skip("a transfer function has no Pods")
				}
				pair := parse(t, drawnScenario{world: "duration: 1s\n", lanes: twins(t, name, "")}.String())
				s.Lanes = slices.Repeat(s.Lanes[:1], 2)
				for i := range s.Lanes {
					s.Lanes[i].Design = pair.Lanes[i].Design
				}
				r := lab.Run(s, record.Off)
				sameResults(t, r, &r.Lanes[0], &r.Lanes[1])
			})
		}
	}
}

// BenchmarkScript sets the time of a scripted lane beside that of its built-in twin, turn
// and turn about. Nothing is recorded, as that would cost both the same and flatter the ratio.
func BenchmarkScript(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, c := range []struct{ name, world, options string }{
		{"three replicas", "duration: 3m\ncluster: {replicas: 1}\n", ""},
		{"little but passes", "duration: 10m\ncluster: {replicas: 1}\n", ", resync: 100ms"},
		{"fleet", "duration: 3m\ncluster: {replicas: 1, count: 200}\n", ""},
	} {
		for _, name := range []string{"level", "cached"} {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				var lanes [2]*spec.Scenario
				for i, lane := range twins(b, name, c.options) {
					lanes[i] = parse(b, drawnScenario{c.world, []string{lane}, []string{"{at: 10s, set: {replicas: 3}}", "{at: 1m, deletePod: random}"}}.String())
				}
				var spent [2]time.Duration
				for b.Loop() {
					for i, s := range lanes {
						start := time.Now()
						if r := lab.Run(s, record.Off); !r.Passed() {
							b.Fatal(r.Lanes[0].Stopped)
						}
						spent[i] += time.Since(start)
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "ms/lane")
				b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "x-builtin")
			})
		}
	}
}
