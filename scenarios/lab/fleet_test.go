package lab_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// With calls that take no time, and volumes that stay on their nodes, nothing couples the
// clusters: a fleet is so many copies of one.
func TestAFleetOfCopiesIsTheSumOfThem(t *testing.T) {
	const (
		n         = 12
		pods      = `cluster: {replicas: 2}, timeline: [{at: 11s, set: {replicas: 4}}, {at: 41s, deletePod: primary}]`
		databases = `cluster: {replicas: 3, storage: 10Gi}, plant: {postgres: {promoteTime: 0s}}, timeline: [{at: 1s, bulkImport: {size: 7Gi, rate: 50MB/s}}, {at: 4m, slowReplica: {count: 2, lag: 5s}}, {at: 301s, killPostgres: {target: primary, for: 25s}}]`
		traffic   = `cluster: {replicas: 2}, traffic: {rate: 150/s}, timeline: [{at: 31s, changeTraffic: 500/s}]`
	)
	sums := []string{"replicas.final", "replicas.iae", "ready.mean", "creates", "deletes", "lostWrites", "downtime", "failovers", "resizes", "healthy.final", "needed.final", "traffic.peak", "rescales", "timeOverloaded"}
	same := []string{"writable.mean", "diskUsage.peak", "diskSize.final", "replicationLag.peak", "utilization.mean", "latency.mean", "convergeTime.max"}
	for world, controllers := range map[string][]string{
		pods: {"open-loop", "watchdog", "edge", "level", "{type: cached, guard: expectations}"}, databases: {"operator", "watchdog", "edge"}, traffic: {"hpa", "{type: pid, ki: 0.02}", "on-off"},
	} {
		for _, controller := range controllers {
			text := fmt.Sprintf(`{duration: 8m, api: {latency: 0s}, controllers: [%s], %s}`, controller, world)
			one, many := lab.Run(parse(t, text, "cluster.count=1"), record.Off), lab.Run(parse(t, text, fmt.Sprint("cluster.count=", n), "cluster.namespaces=5"), record.Off)
			for times, names := range map[float64][]string{n: sums, 1: same} {
				for _, name := range names {
					if one.MetricIndex(name) < 0 {
						continue
					}
					if got, want := metric(many, name), times*metric(one, name); math.Abs(got-want) > 1e-6*(1+want) {
						t.Errorf("%s of %s is %v, want %v, in %s", name, controller, got, want, world)
					}
				}
			}
		}
	}
}

func TestAnActionHitsOneClusterSomeOrAll(t *testing.T) {
	for clusters, want := range map[string]float64{"all": 40, "db7": 1, `"db7, db40 db7"`: 2, "5": 5, "500": 40, "10%": 4, "0.1%": 1} {
		r := run(t, `{duration: 1m, cluster: {count: 40}, controllers: [level], timeline: [{at: 1s, set: {replicas: 2, clusters: `+clusters+`}}]}`)
		equal(t, clusters, metric(r, "creates"), want)
	}
	r := run(t, `{duration: 1m, cluster: {count: 40}, controllers: [level], timeline: [{at: 1s, deleteCluster: {clusters: 30}}, {at: 9s, createCluster: {clusters: 25}}]}`)
	equal(t, "25 of the 30 that were deleted come back", metric(r, "replicas.final"), 35)

	for option, want := range map[string]string{
		"deletePod: {clusters: db41}": "use db1 to db40", "deletePod: {clusters: 0}": "too small", "deletePod: {clusters: 0%}": "selects no cluster",
		"deletePod: {clusters: 2.5}": "fraction", "deletePod: db-0": "such as db1-0", "deletePod: db41-0": "no Pod",
	} {
		_, err := spec.Parse("test.yaml", []byte(`{duration: 1m, cluster: {count: 40}, controllers: [level], timeline: [{at: 1s, `+option+`}]}`), spec.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", option, err, want)
		}
	}
}

// One worker makes 2 reads, a create and a status write for each, at 5ms a call. So the
// kth cluster's Pod is stored after 20(k-1) + 15 ms, and is ready 5.1s later.
func TestTimesToConvergeAreThoseOfALine(t *testing.T) {
	r := run(t, `{duration: 50s, cluster: {count: 100}, controllers: [level], timeline: [{at: 10s, set: {replicas: 2}}]}`)
	for name, k := range map[string]float64{"p50": 50, "p90": 90, "p99": 99, "max": 100} {
		equal(t, name, metric(r, "convergeTime."+name), record.Tidy(5.115+0.02*(k-1)))
	}
}

func TestShardsAndSelectorsShareAFleetOut(t *testing.T) {
	const text = `{duration: 30s, cluster: {count: 24, namespaces: 6, replicas: 2}, plant: {otherPods: 60}, controllers: [{type: cached, %s}], timeline: [{at: 1s, deletePod: random}]}`
	for options, want := range map[string][2]float64{"workers: 1": {132, 24}, "selector: app=postgres": {72, 24}, "shards: 3": {132, 24}, "namespaces: [team-1]": {18 + 4, 4}} {
		r := run(t, fmt.Sprintf(text, options))
		if options == "namespaces: [team-1]" && !strings.Contains(r.Lanes[0].Summary.String(), "(one of 20 similar cases); the cluster was outside its namespaces") {
			t.Errorf("the sentence is %q", r.Lanes[0].Summary)
		}
		equal(t, options, [2]float64{metric(r, "cachedObjects.final"), metric(r, "creates")}, want)
	}
	r := run(t, `{duration: 20m, cluster: {count: 4, namespaces: 2, storage: 10Gi}, controllers: [{type: edge, shards: 2}], timeline: [{at: 1s, bulkImport: {size: 7Gi}}]}`)
	equal(t, "each shard hears of its own disks alone", metric(r, "reconciles"), 4)
}

func TestTheWorstLagAndDiskAreThoseOfWhicheverClusterIsWorst(t *testing.T) {
	const text = `
duration: 10m
cluster: {count: 5, replicas: 2, storage: 100Gi}
controllers: [open-loop]
timeline:
  - {at: 0s, changeLoad: {writeRate: 10MB/s, for: 8m, clusters: db2}}
  - {at: 2m, changeLoad: {writeRate: 40MB/s, for: 1m, clusters: db5}}
  - {at: 1m, slowReplica: {lag: 20s, clusters: db1}}
  - {at: 2m, slowReplica: {lag: 50s, for: 2m, clusters: db4}}`
	fleet, each := run(t, text), []*record.Recording{}
	for i := range 5 {
		each = append(each, run(t, text, fmt.Sprint("focus=db", i+1)))
	}
	for _, signal := range []string{"replicationLag", "diskUsage"} {
		for at := record.FromSeconds(0.5); at < fleet.Duration; at += record.FromSeconds(1) {
			var want float64
			for _, r := range each {
				want = max(want, r.Series(&r.Lanes[0], signal).At(at))
			}
			if got := fleet.Series(&fleet.Lanes[0], signal).At(at); math.Abs(got-want) > 1e-4 {
				t.Fatalf("%s at %s is %v, want %v", signal, at, got, want)
			}
		}
	}
}

func TestFocusShowsOneClusterOfTheSameRun(t *testing.T) {
	others := regexp.MustCompile(`\bdb([0-68-9]|7[0-9])|web\.`)
	for _, controller := range []string{"level", "watchdog", "edge", "operator", "hpa"} {
		text := `{duration: 2m, cluster: {count: 80, replicas: 2}, traffic: {rate: 150/s}, plant: {otherPods: 9}, controllers: [` + controller + `], timeline: [{at: 61s, deletePod: replica}]}`
		fleet, one := run(t, text), run(t, text, "focus=db7")
		for _, name := range []string{"reconciles", "apiReads", "apiWrites", "queueWait.max", "queueDepth.mean"} {
			equal(t, controller+": "+name, metric(one, name), metric(fleet, name))
		}
		l := &one.Lanes[0]
		equal(t, controller+": replicas", [2]float64{metric(one, "replicas.trough"), metric(one, "replicas.final")}, [2]float64{1, 2})
		if told := fmt.Sprint(l.Events, diagnosis.Of(one, l).Explain()); others.MatchString(told) || !strings.Contains(told, "db7-1") {
			t.Errorf("%s: want db7 alone, and found %q", controller, others.FindString(told))
		}
		if i := slices.IndexFunc(l.Events, func(e record.Event) bool {
			return e.Read != nil && slices.ContainsFunc(e.Read.Versions, func(v int64) bool { return l.Version(v) == nil })
		}); i >= 0 || len(l.Events) > 2000 || len(fleet.Lanes[0].Events) > 200 {
			t.Errorf("%s: of %d events, number %d read what is not kept; the fleet has %d", controller, len(l.Events), i, len(fleet.Lanes[0].Events))
		}
		equal(t, controller+": recording changes nothing", slices.Equal(lab.Run(parse(t, text), record.Off).Lanes[0].Values, fleet.Lanes[0].Values), true)
	}
}

func TestInvariantsNameTheCluster(t *testing.T) {
	for text, want := range map[string]string{
		`controllers: [edge], cluster: {count: 20}, timeline: [{at: 1s, dropEvents: {count: 2}}, {at: 1s, set: {replicas: 2}}]`:                                     "db1 has 1 of 2 replicas; in total, 2 clusters",
		`controllers: [operator], cluster: {count: 20, ephemeral: true}, timeline: [{at: 9s, deletePod: {clusters: db13}}]`:                                         "the disk of db13-0",
		`controllers: [{type: operator, fencing: false}], cluster: {count: 2, replicas: 2}, timeline: [{at: 9s, partition: {cut: db2-0, from: [controller, api]}}]`: "db2-0 and db2-1 would both",
	} {
		if l := run(t, "{duration: 3m, "+text+"}").Lanes[0]; !strings.Contains(fmt.Sprint(l.Violations), want) {
			t.Errorf("got %v, want %q", l.Violations, want)
		}
	}
}

// 330 Pods at 110 a node would take 3, but then one would have every primary.
func TestADeadNodeTakesItsShareOfAFleet(t *testing.T) {
	r := run(t, `{duration: 5m, cluster: {count: 110, replicas: 3}, controllers: [{type: operator, probeTimeout: 50ms}], timeline: [{at: 10s, failNode: node-1}]}`)
	equal(t, "serving", metric(r, "serving.trough"), 330-83) // a quarter, rounded up
	equal(t, "failovers", metric(r, "failovers"), 28)        // likewise, of 110
}

func TestAFleetIsAllowedItsEventsAndASpinIsNot(t *testing.T) {
	honest := lab.Run(parse(t, `{duration: 5m, eventLimit: 1000, cluster: {count: 50, replicas: 3, storage: 1Gi}, controllers: [watchdog]}`), record.Off)
	equal(t, "a script", honest.Lanes[0].Stopped, "")
	spin := lab.Run(parse(t, `{duration: 5m, eventLimit: 1000, cluster: {count: 5}, controllers: [{type: cached, requeueAfter: 1us}]}`), record.Off)
	equal(t, "a spin is stopped", spin.Lanes[0].Stopped != "", true)
}

func TestAFleetsSentenceNamesWhatTheSlowestWaitedFor(t *testing.T) {
	const loss = `{at: 61s, deletePod: {clusters: db400}}`
	for _, c := range []struct{ controller, timeline, focus, want string }{
		{"level", loss, "", "db400 had no Pod serving for 8.1s; the key waited in its queue, which the resync at 1m had filled"},
		{"level", loss, "db400", "at 1m1s; the key waited in its queue"},
		{"{type: level, qps: 20}", loss, "", "its own rate limit"},
		{"{type: watchdog, period: 1s}", loss, "", "checking all the clusters"},
		{"{type: watchdog, period: 50s}", loss, "", "it waited for its timer"},
		{"cached", `{at: 50s, crashController: {for: 30s}}, ` + loss, "", "after a crash at 50s"},
		{"cached", `{at: 9s, killPostgres: {clusters: 3}}`, "", "for 5s (the longest of 3, 15s in total)"},
		{"cached", "", "", "all 400 clusters matched their spec throughout"},
	} {
		r := run(t, fmt.Sprintf(`{duration: 3m, focus: %q, cluster: {count: 400}, controllers: [%s], timeline: [%s]}`, c.focus, c.controller, c.timeline))
		if sentence := r.Lanes[0].Summary.String(); !strings.Contains(sentence, c.want) {
			t.Errorf("%q does not say %q", sentence, c.want)
		}
	}
}
