package lab_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

// Each story in testdata is a scenario that tests itself: its expect holds
// values worked out by hand, and its comments show the working. A line
// "# LANE: TEXT" under "# Sentences" is what that lane's sentence must be.
func TestStories(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no stories")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			r := run(t, string(text))
			_, sentences, _ := strings.Cut(string(text), "# Sentences\n")
			for i := range r.Lanes {
				l := &r.Lanes[i]
				if len(l.Expectations) == 0 || l.Stopped != "" {
					t.Errorf("%s expects nothing, or was stopped", l.Name)
				}
				for _, e := range l.Expectations {
					if !e.OK {
						t.Errorf("%s: %s is %v, want %s (it broke %v)", l.Name, e.Metric, e.Got, e.Want, l.Broken())
					}
				}
				if _, rest, ok := strings.Cut(sentences, "# "+l.Name+": "); ok {
					want, _, _ := strings.Cut(rest, "\n")
					equal(t, l.Name, l.Summary.String(), want)
				}
			}
		})
	}
}

func TestTheKubeletsCrashBackoff(t *testing.T) {
	r := run(t, `
duration: 2h
controllers: [level]
timeline:
  - {at: 0s, killPostgres: {for: 15m}}
  - {at: 20m, killPostgres: }  # under ten minutes after the last start: the wait stands
  - {at: 1h, killPostgres: }   # after ten minutes of running: forgiven`)
	restarts := events(&r.Lanes[0], func(e *record.Event) bool { return e.Text == "restarts Postgres" })
	equal(t, "restarts", times(restarts), "0s 10s 30s 1m10s 2m30s 5m10s 10m10s 15m10s 25m 1h")
}

func TestADeadNodeIsNoticedFromItsLastHeartbeat(t *testing.T) {
	for at, want := range map[string]string{"30s": "1m20s 6m20s", "39s": "1m20s 6m20s", "40s": "1m30s 6m30s"} {
		r := run(t, `{duration: 10m, controllers: [level], timeline: [{at: `+at+`, failNode: node-1}]}`)
		steps := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Plant && e.Actor == "node controller" })
		equal(t, "NotReady and eviction after a death at "+at, times(steps), want)
	}
}

func TestStalledEventsArriveInOrderAMillisecondApart(t *testing.T) {
	r := run(t, `
duration: 1m
controllers: [edge]
timeline:
  - {at: 1s, stallWatch: {kind: PostgresCluster, for: 9s}}
  - {at: 2s, set: {replicas: 2}}
  - {at: 3s, set: {replicas: 3}}
  - {at: 4s, set: {replicas: 4}}
  - {at: 20s, set: {replicas: 5}}`)
	heard := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Deliver && e.Kind == "PostgresCluster" })
	equal(t, "deliveries", times(heard), "10s 10.001s 10.002s 20.0025s")
}

func TestAReorderedEventThatNothingOvertakesArrivesLate(t *testing.T) {
	for more, want := range map[string]string{
		"":                                     "1m10.0025s",
		"{at: 20s, set: {replicas: 4}}":        "20.0025s 20.0025s",
		"{at: 1m, pauseController: {for: 1m}}": "2m10.0025s",
		"{at: 1m, crashController: {for: 5m}}": "",
	} {
		r := run(t, `{duration: 4m, controllers: [edge], timeline: [{at: 10s, reorderEvents: {kind: PostgresCluster, count: 1}}, {at: 10s, set: {replicas: 3}}, `+more+`]}`)
		heard := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Deliver && e.Kind == "PostgresCluster" })
		equal(t, "deliveries with "+more, times(heard), want)
	}
}

func TestEventsNeverOvertakeEachOther(t *testing.T) {
	r := run(t, `{duration: 1m, api: {watchDelay: {min: 0s, max: 5s}}, controllers: [level], timeline: [{at: 1s, set: {replicas: 20}}]}`)
	heard := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Deliver && e.Kind == "Pod" })
	equal(t, "Pod events", len(heard), 19*3)
	for i := 1; i < len(heard); i++ {
		if heard[i].Version < heard[i-1].Version {
			t.Fatalf("version %d came after %d", heard[i].Version, heard[i-1].Version)
		}
	}
}

func TestSurplusGoesUnreadyFirstThenNewest(t *testing.T) {
	r := run(t, `
duration: 1m
cluster: {replicas: 4}
controllers: [level, edge]
timeline:
  - {at: 1s, killPostgres: db-1}
  - {at: 2s, set: {replicas: 1}}`)
	for i := range r.Lanes {
		var order []string
		for _, e := range events(&r.Lanes[i], func(e *record.Event) bool { return e.Type == record.Call && e.Verb == "delete" }) {
			order = append(order, e.Name)
		}
		equal(t, r.Lanes[i].Name, strings.Join(order, " "), "db-1 db-3 db-2")
	}
}

func TestTheSchedulerKeepsInstancesApart(t *testing.T) {
	r := run(t, `{duration: 1m, plant: {nodes: 3}, controllers: [level], timeline: [{at: 1s, set: {replicas: 4}}]}`)
	var decisions []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Actor == "scheduler" }) {
		decisions = append(decisions, e.Text)
	}
	equal(t, "decisions", strings.Join(decisions, ", "), "bound to node-2, bound to node-3, Unschedulable")
}

func TestSensorNoiseHasItsDeviation(t *testing.T) {
	r := run(t, `{duration: 5000s, cluster: {replicas: 50}, sensors: {ready: {period: 1s, noise: 0.1}}, controllers: [{type: watchdog, counts: ready}]}`)
	var errs []float64
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Sample }) {
		errs = append(errs, e.Read.Value-e.Read.Truth)
	}
	if mean, deviation := stat.MeanStdDev(errs, nil); len(errs) != 5000 || math.Abs(mean) > 0.005 || math.Abs(deviation-0.1) > 0.005 {
		t.Errorf("%d samples with mean error %v and deviation %v, want 5000, 0 and 0.1", len(errs), mean, deviation)
	}
}

func TestRetriesFollowTheBackoffSeries(t *testing.T) {
	r := run(t, `
duration: 2s
api: {latency: 0s}
controllers: [{type: cached, backoff: {max: 500ms}}]
timeline:
  - {at: 0s, failCalls: {verb: create, for: 1h}}
  - {at: 0s, set: {replicas: 2}}`)
	failures := times(events(&r.Lanes[0], failedWith("InternalError")))
	equal(t, "failures", failures, "0s 5ms 15ms 35ms 75ms 155ms 315ms 635ms 1.135s 1.635s")
}

// controller-runtime forgets a key's failures after any pass that succeeds, even one that asks to be run again.
func TestASuccessResetsTheBackoff(t *testing.T) {
	for _, options := range []string{"", ", requeueAfter: 1m"} {
		r := run(t, `{duration: 30s, api: {latency: 0s}, controllers: [{type: level, resync: off, backoff: {base: 1s}`+options+`}], timeline: [
  {at: 5s, failCalls: {verb: create, count: 3}}, {at: 5s, set: {replicas: 2}},
  {at: 20s, failCalls: {verb: create, count: 3}}, {at: 20s, set: {replicas: 3}}]}`)
		equal(t, "failures"+options, times(events(&r.Lanes[0], failedWith("InternalError"))), "5s 6s 8s 20s 21s 23s")
	}
}

func TestASpinIsStoppedAndTheOtherLanesFinish(t *testing.T) {
	r := lab.Run(parse(t, `
duration: 1h
eventLimit: 10000
controllers:
  - {name: timer, type: cached, requeueAfter: 1ns}
  - {name: instant, type: level, counts: ready, override: {api: {latency: 0s}}}
  - level
timeline: [{at: 1s, set: {replicas: 3}}]`), record.Off)
	for i := range 2 {
		equal(t, r.Lanes[i].Name, r.Lanes[i].Stopped, "exceeded the limit of 10000 events in a simulated day")
	}
	equal(t, "the calm lane's end", r.Lanes[2].End, r.Duration)
	equal(t, "passed", r.Passed(), false)
}

func TestEveryWriteLeadsBackToItsCause(t *testing.T) {
	r := run(t, `{duration: 1m, controllers: [cached], timeline: [{at: 1s, deletePod: }]}`)
	l := &r.Lanes[0]
	var chain []string
	up := events(l, func(e *record.Event) bool { return e.Type == record.Change && e.Text == "Ready" })
	for e := &up[0]; e != nil; e = l.Event(e.Cause) {
		chain = append(chain, e.Actor+" "+string(e.Type))
	}
	equal(t, "from a ready Pod back", strings.Join(chain, ", "), "kubelet change, kubelet plant, scheduler change, cached change, "+
		"cached call, cached reconcile, cached enqueue, cached deliver, cached cache, user change, world action")
}
