//go:build promtool

package report_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/sim/record"
)

// promtool runs the real one, in a folder that holds some files.
func promtool(t *testing.T, dir string, files map[string]string, args ...string) string {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "promtool", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("promtool %s (it is in Debian's prometheus package): %v\n%.3000s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func lesson(name string) string {
	_, text, _ := scenarios.Lesson(name)
	return string(text)
}

// backfill returns the samples that Prometheus holds once it has read an export.
func backfill(t *testing.T, text string) []string {
	t.Helper()
	dir := t.TempDir()
	promtool(t, dir, map[string]string{"run.om": text}, "tsdb", "create-blocks-from", "openmetrics", "run.om", "data")
	if err := os.Mkdir(filepath.Join(dir, "data", "wal"), 0o700); err != nil { // without which dump refuses
		t.Fatal(err)
	}
	samples := strings.Split(strings.TrimSpace(promtool(t, dir, nil, "tsdb", "dump", "data")), "\n")
	if want := strings.Count(text, "\n") - strings.Count("\n"+text, "\n#"); len(samples) != want {
		t.Errorf("Prometheus holds %d samples of the %d exported", len(samples), want)
	}
	return samples
}

func TestPromtoolBackfillsARun(t *testing.T) {
	r, text := export(t, takeover)
	samples := backfill(t, text)
	const labels = `{__name__="%s", controller="postgrescluster", instance="%s", job="ünï", lane="ünï", scenario="a \"b\" \\ c"} `
	read := func(name, instance string, after int) float64 {
		for _, line := range samples {
			if rest, ok := strings.CutPrefix(line, fmt.Sprintf(labels, name, instance)); ok && strings.HasSuffix(rest, fmt.Sprintf(" %d000", noon+after)) {
				value, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
				return value
			}
		}
		t.Fatalf("there is no %s of %s after %ds", name, instance, after)
		return 0
	}
	if got := read("controller_runtime_reconcile_errors_total", "ünï", 20); got != 3 {
		t.Errorf("three failed creates read back as %v errors", got)
	}
	const passes = "controller_runtime_reconcile_time_seconds_count"
	want, _ := r.Value(&r.Lanes[0], "reconciles")
	if got := read(passes, "ünï", 60) + read(passes, "ünï/2", 180); got != float64(want) {
		t.Errorf("the two leaders' histograms hold %v passes, and the run made %v", got, want)
	}
}

func TestPromtoolBackfillsEachKindOfPlant(t *testing.T) {
	for _, name := range []string{"alerts", "missed-event", "thermostat", "hpa-delay"} {
		t.Run(name, func(t *testing.T) {
			_, text := export(t, lesson(name), "scrapeInterval=1m")
			backfill(t, text)
		})
	}
}

// restless has counters that reset and series that come and go, under alerts that flap.
const restless = `
duration: 20m
scrapeInterval: 10s
cluster: {replicas: 3}
api: {latency: {median: 30ms, p99: 900ms}}
controllers:
  - {name: one, type: operator}
  - {name: two, type: operator, copies: 2, leaderElection: true}
  - {name: both, type: operator, copies: 2}
alerts:
  - {name: share, errorRate: 21%, window: 1m, for: 25s}
  - {name: rate, errorRate: 0.023/s, window: 95s}
  - {name: p99, reconcileP99: 700ms, window: 2m, for: 30s}
  - {name: ready, conditionFalse: Ready, for: 20s}
  - {name: ready-long, conditionFalse: Ready, window: 30s}
  - {name: long, longestPass: 15s, for: 10s}
  - {name: down, down: all, for: 10s}
timeline:
  - {at: 50s, every: 3m, failCalls: {verb: create, kind: Pod, for: 70s}}
  - {at: 55s, every: 3m, deletePod: replica}
  - {at: 93s, every: 4m, crashController: {for: 33s}}
  - {at: 7m2s, every: 6m, crashController: {for: 1s}}
  - {at: 6m7s, every: 5m, pauseController: {for: 26s}}
  - {at: 12m50s, slowCalls: {verb: update, kind: PostgresCluster, latency: 70s, count: 1}}
  - {at: 17m, deleteCluster: {}}`

// TestPromtoolAgreesOnEveryAlert gives Prometheus the exported samples and each alert's
// PromQL, and compares their states at every scrape, and their values as each begins to hold.
func TestPromtoolAgreesOnEveryAlert(t *testing.T) {
	for name, scenario := range map[string]string{"lesson": lesson("alerts"), "restless": restless} {
		r, text := export(t, scenario)
		for i, a := range r.Alerts {
			if !slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Alerts[i].Count > 0 }) {
				t.Errorf("%s never fires in %s, and so proves little", a.Name, name)
			}
		}
		for i := range r.Lanes {
			l := &r.Lanes[i]
			t.Run(name+"/"+l.Name, func(t *testing.T) {
				var rules, checks []object
				for j, a := range r.Alerts {
					rules = append(rules, object{"alert": fmt.Sprint("a", j), "expr": l.Alerts[j].Expr, "for": millis(a.For)})
					checks = append(checks, alertChecks(r, l, j)...)
				}
				promtool(t, t.TempDir(), map[string]string{
					"rules.yml": marshal(t, object{"groups": []object{{"name": "alerts", "rules": rules}}}),
					"test.yml": marshal(t, object{"rule_files": []string{"rules.yml"}, "evaluation_interval": millis(r.ScrapeInterval), "tests": []object{
						{"interval": millis(r.ScrapeInterval), "input_series": inputSeries(r, l, text), "promql_expr_test": checks},
					}}),
				}, "test", "rules", "test.yml")
			})
		}
	}
}

type object map[string]any

func marshal(t *testing.T, o object) string {
	t.Helper()
	data, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func millis(t record.Time) string { return fmt.Sprintf("%dms", t/1e6) }

func alertChecks(r *record.Recording, l *record.Lane, place int) (checks []object) {
	check := func(at record.Time, expr string, want int) {
		checks = append(checks, object{"eval_time": millis(at), "expr": expr, "exp_samples": []object{{"labels": "{}", "value": want}}})
	}
	a := l.Alerts[place]
	state := fmt.Sprintf(`2 * max(ALERTS{alertname="a%[1]d",alertstate="firing"}) or max(ALERTS{alertname="a%[1]d"}) or vector(0)`, place)
	for at := record.Time(0); at <= l.End; at += r.ScrapeInterval {
		switch i := slices.IndexFunc(a.Periods, func(s record.ActivePeriod) bool { return s.From <= at && at < s.To }); {
		case i < 0:
			check(at, state, 0)
		case at < a.Periods[i].Fired:
			check(at, state, 1)
		default:
			check(at, state, 2)
		}
	}
	for _, s := range a.Periods {
		check(s.From, fmt.Sprintf("abs(max(%s) - %v) < bool 1e-9", a.Expr, s.Value), 1)
	}
	return checks
}

// inputSeries rewrites a lane's part of an export for promtool's tests. A series that a
// scrape lacks is marked stale, as a live Prometheus would.
func inputSeries(r *record.Recording, l *record.Lane, text string) (input []object) {
	const newYear = 1767225600
	series := map[string][]string{}
	for line := range strings.Lines(text) {
		end := strings.LastIndexByte(line, '}') + 1
		if !strings.Contains(line, `lane="`+l.Name+`"`) || strings.Contains(line, "_duration_") {
			continue
		}
		name, fields := line[:end], strings.Fields(line[end:])
		if series[name] == nil {
			series[name] = make([]string, l.End/r.ScrapeInterval+1)
		}
		at, _ := strconv.Atoi(fields[1])
		series[name][record.FromSeconds(float64(at-newYear))/r.ScrapeInterval] = fields[0]
	}
	for _, name := range slices.Sorted(maps.Keys(series)) {
		for i, value := range series[name] {
			series[name][i] = cmp.Or(value, "stale")
		}
		input = append(input, object{"series": name, "values": strings.Join(series[name], " ")})
	}
	return input
}
