package lab_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// rolling returns a scenario of one deployment, with some options and a timeline.
func rolling(replicas int, options string, timeline ...string) string {
	return fmt.Sprintf("duration: 30m\ncluster: {replicas: %d}\ncontrollers: [{type: deployment, %s}]\ntimeline: [{%s}]\n", replicas, options, strings.Join(timeline, "}, {"))
}

// resizes returns each size that a ReplicaSet was given, in order: "v2=1 v1=2".
func resizes(r *record.Recording) string {
	var steps []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Change && e.Kind == "ReplicaSet" }) {
		var ready, size int
		_, _ = fmt.Sscanf(r.Lanes[0].Version(e.Version).State, "%d of %d", &ready, &size)
		if e.Verb == record.Added || strings.HasPrefix(e.Text, "replicas") {
			steps = append(steps, fmt.Sprintf("%s=%d", strings.TrimPrefix(e.Name, "db-"), size))
		}
	}
	return strings.Join(steps, " ")
}

func lastVersion(r *record.Recording, name string) string {
	for _, v := range slices.Backward(r.Lanes[0].Versions) {
		if v.Name == name {
			text, _ := v.Object.MarshalJSON()
			return string(text)
		}
	}
	return ""
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %s in %s", part, text)
		}
	}
}

func checkNoViolations(t failer, r *record.Recording) {
	t.Helper()
	if l := &r.Lanes[0]; len(l.Violations) > 0 || l.Stopped != "" {
		t.Fatalf("%v %s", l.Violations, l.Stopped)
	}
}

// The steps are worked by hand from upstream's rolling.go and sync.go. The first and the
// proportional one are also the worked examples of the Deployment page of Kubernetes' manual.
func TestRolloutsTakeUpstreamsSteps(t *testing.T) {
	const good, bad = "at: 10s, set: {image: v2}", "at: 10s, set: {image: bad}"
	for name, c := range map[string]struct{ scenario, want string }{
		"3 is 1 over and 0 under":       {rolling(3, "", good), "v2=1 v1=2 v2=2 v1=1 v2=3 v1=0"},
		"10 is 3 over and 2 under":      {rolling(10, "", bad), "bad=3 v1=8 bad=5"},
		"no surge":                      {rolling(3, "maxSurge: 0, maxUnavailable: 1", good), "v2=0 v1=2 v2=1 v1=1 v2=2 v1=0 v2=3"},
		"both round to 0":               {rolling(2, "maxSurge: 0, maxUnavailable: 10%", good), "v2=0 v1=1 v2=1 v1=0 v2=2"},
		"blue and green":                {rolling(1, "maxSurge: 100%", good), "v2=1 v1=0"},
		"scaled up in proportion":       {rolling(10, "maxSurge: 3, maxUnavailable: 2", bad, "at: 1m, set: {replicas: 15}"), "bad=3 v1=8 bad=5 v1=11 bad=7"},
		"scaled down in proportion":     {rolling(10, "maxSurge: 3, maxUnavailable: 2", bad, "at: 1m, set: {replicas: 5}"), "bad=3 v1=8 bad=5 v1=5 bad=3 v1=3 bad=5"},
		"scaled to nothing":             {rolling(10, "", bad, "at: 1m, set: {replicas: 0}"), "bad=3 v1=8 bad=5 v1=0 bad=0"},
		"rolled back":                   {rolling(10, "", bad, "at: 1m, rollBack: {}"), "bad=3 v1=8 bad=5 bad=0 v1=10"},
		"the unready go before the old": {rolling(3, "", bad, "at: 1m, set: {image: v3}"), "bad=1 v3=0 bad=0 v3=1 v1=2 v3=2 v1=1 v3=3 v1=0"},
		"a set edited by hand":          {rolling(3, "", "at: 10s, editObject: {kind: ReplicaSet, replicas: 7}"), "v1=7 v1=3"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "the steps", resizes(run(t, c.scenario)), c.want) })
	}
}

func TestRevisionsAndTheDeadline(t *testing.T) {
	r := run(t, rolling(3, "", "at: 10s, set: {image: v2}", "at: 1m, rollBack: {}"))
	checkNoViolations(t, r)
	contains(t, lastVersion(r, "db-v1"), `revision":"3"`, `"replicas":3`)
	contains(t, lastVersion(r, "db"), `"revision":3`, "NewReplicaSetAvailable")

	r = run(t, rolling(3, "", "at: 10s, set: {image: bad}"))
	overdue := events(&r.Lanes[0], func(e *record.Event) bool { return e.Reason == "overdue" })
	if len(overdue) != 1 || math.Abs(overdue[0].At.Seconds()-611) > 0.1 { // upstream looks a second after the deadline
		t.Errorf("it was overdue at %s", times(overdue))
	}
	contains(t, lastVersion(r, "db"), "ProgressDeadlineExceeded", `"image":"bad"`)
	equal(t, "the least ready", metric(r, "ready.trough"), 3)
	equal(t, "the broken invariants", fmt.Sprint(r.Lanes[0].Broken()), "[converges]")

	r = run(t, rolling(1, "revisionHistoryLimit: 1", "at: 1m, set: {image: v2}", "at: 2m, set: {image: v3}", "at: 3m, set: {image: v4}"))
	var forgotten []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool {
		return e.Verb == record.Deleted && e.Type == record.Change && e.Kind == "ReplicaSet"
	}) {
		forgotten = append(forgotten, e.Name)
	}
	equal(t, "the sets deleted", fmt.Sprint(forgotten), "[db-v1 db-v2]")
}

// batches returns how many Pod creates were sent together, with a bar between reconciles.
func batches(r *record.Recording) (text string) {
	calls := events(&r.Lanes[0], func(e *record.Event) bool {
		return e.Type == record.Call && e.Verb == "create" && e.Kind == "Pod"
	})
	for i, n := 0, 1; i < len(calls); i, n = i+1, n+1 {
		switch {
		case i+1 == len(calls) || calls[i+1].Reconcile != calls[i].Reconcile:
			text, n = fmt.Sprint(text, n, "|"), 0
		case calls[i+1].At != calls[i].At:
			text, n = fmt.Sprint(text, n, " "), 0
		}
	}
	return text
}

func TestSlowStart(t *testing.T) {
	const grow = "at: 10s, set: {replicas: 12}"
	equal(t, "12 Pods", batches(run(t, rolling(0, "", grow))), "1 2 4 5|")
	equal(t, "600 Pods", batches(run(t, rolling(0, "", "at: 10s, set: {replicas: 600}"), "plant.scheduleTime=never", "duration=1m")), "1 2 4 8 16 32 64 128 245|1 2 4 8 16 32 37|")
	equal(t, "all refused, twice", batches(run(t, rolling(0, "", "at: 1s, failCalls: {verb: create, kind: Pod, count: 2}", grow))), "1|1|1 2 4 5|")
	r := run(t, rolling(0, "", grow, "when: {verb: create, kind: Pod, nth: 3}, failCalls: {verb: create, kind: Pod, count: 1}"))
	equal(t, "one of the third batch refused", batches(r), "1 2 4|1 2 3|")
	checkNoViolations(t, r)
}

func TestExpectationsHoldUntilTheyExpire(t *testing.T) {
	nudged := func(stall string) *record.Recording {
		return run(t, rolling(1, "syncPeriod: 1m", "at: 5s, stallWatch: {kind: Pod, for: "+stall+"}", "at: 10s, set: {replicas: 3}"))
	}
	equal(t, "double creates behind a cache 4m stale", metric(nudged("4m"), "doubleCreates"), 0)
	equal(t, "and 7m stale", metric(nudged("7m"), "doubleCreates"), 2)
}

func TestACrashTakesABatchWithIt(t *testing.T) {
	r := run(t, rolling(0, "", "at: 10s, set: {replicas: 15}", "at: 10.018s, crashController: {for: 1m}"))
	checkNoViolations(t, r)
	equal(t, "the Pods while it is down", r.Series(&r.Lanes[0], "replicas").At(record.FromSeconds(60)), 3)
}

func TestTheUnreadyAndTheYoungGoFirst(t *testing.T) {
	r := run(t, rolling(2, "", "at: 10m, set: {replicas: 3}", "at: 11m, killPostgres: {target: db-1, for: 5m}", "at: 12m, set: {replicas: 2}", "at: 13m, set: {replicas: 1}"))
	var gone []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Call && e.Verb == "delete" }) {
		gone = append(gone, e.Name[:min(len(e.Name), 5)])
	}
	equal(t, "the order", fmt.Sprint(gone), "[db-1 db-v1]")
}

func TestGarbageIsCollectedDownTheChain(t *testing.T) {
	for _, how := range []string{"background", "foreground"} {
		r := run(t, rolling(3, "", "at: 10s, set: {image: bad}", "at: 1m, deleteCluster: "+how, "at: 2m, createCluster: {}"))
		checkNoViolations(t, r)
		equal(t, how+": the Pods in between", r.Series(&r.Lanes[0], "replicas").At(record.FromSeconds(90)), 0)
	}
	r := run(t, rolling(3, "", "at: 1m, deleteCluster: orphan", "at: 2m, createCluster: {}", "at: 3m, set: {image: v2}"))
	checkNoViolations(t, r)
	equal(t, "the Pods created, with the orphans adopted", metric(r, "creates"), 3)
	r = run(t, rolling(3, "", "at: 1m, deleteObject: ReplicaSet"))
	checkNoViolations(t, r)
	equal(t, "the Pods created for a deleted set", metric(r, "creates"), 3)
}

func TestProbe47APodsImageMayBeChanged(t *testing.T) {
	r := run(t, rolling(1, "", "at: 10s, editObject: {kind: Pod, image: v9}"))
	contains(t, lastVersion(r, "db-0"), `"generation":2`, `"image":"v9"`, `"ready":true`, `"restartCount":1`)
	equal(t, "creates", metric(r, "creates"), 0)
}

func TestAPodMakerWithNoRolloutLeavesTheOldImage(t *testing.T) {
	r := run(t, "{duration: 1m, cluster: {replicas: 2, image: v1}, controllers: [level], timeline: [{at: 1s, set: {image: v2}}, {at: 2s, deletePod: db-0}]}")
	equal(t, "updated", metric(r, "updated.final"), 1)
	contains(t, r.Lanes[0].Summary.String(), "no controller in this lane replaces a Pod for having an old image")
}

// The Deployment controller bounds the sets' sizes, which are 8 and 5. The old set keeps its 10 Pods.
func TestFailingDeletesShowInTheSurge(t *testing.T) {
	r := run(t, rolling(10, "", "at: 1s, failCalls: {verb: delete, for: 1m}", "at: 10s, set: {image: v2}"), "plant.podStart=2m")
	checkNoViolations(t, r)
	equal(t, "the surge", metric(r, "surge"), 5)
}

// Each rollout keeps two sets busy, and the ReplicaSet controller has 5 workers. So in a
// fleet an old set may wait for one while its new set grows, as it does in Kubernetes.
func TestAFleetsRolloutStaysWithinBounds(t *testing.T) {
	lessontest.Slow(t)
	for _, count := range []int{2, 4, 7, 20, 60} {
		for _, replicas := range []int{1, 3, 10, 17} {
			for i, options := range []string{"", "maxSurge: 1, maxUnavailable: 0", "maxSurge: 0, maxUnavailable: 1", "maxSurge: 100%, maxUnavailable: 50%"} {
				text := rolling(replicas, options, "at: 10s, set: {image: v2}", "at: 25s, set: {image: v3}", "at: 8m, set: {image: bad}", "at: 14m, rollBack: {}")
				set := []string{fmt.Sprint("cluster.count=", count), fmt.Sprint("seed=", count+replicas+i), "plant.podStart={min: 1s, max: 20s}"}
				r := lab.Run(parse(t, text, set...), record.Off)
				if l := &r.Lanes[0]; len(l.Violations) > 0 || l.Stopped != "" {
					t.Errorf("%d replicas with %q and %v: %v %s", replicas, options, set, l.Violations, l.Stopped)
				}
			}
		}
	}
	r := run(t, rolling(10, "", "at: 10s, set: {image: v2}"), "cluster.count=20")
	checkNoViolations(t, r)
	if surge := metric(r, "surge"); surge <= 3 {
		t.Errorf("the surge is %v, so no old set waited for a worker", surge)
	}
}

// The Deployment controller has no expectations, so it may not see a set that it has just made.
func TestTwoImagesWithinACachesLagBreakTheSurge(t *testing.T) {
	r := run(t, rolling(3, "", "at: 10s, set: {image: v2}", "at: 10.1s, set: {image: v3}"), "api.watchDelay=1s")
	contains(t, r.Lanes[0].Summary.String(), "making 5 Pods where 4 are allowed", "a cache 1s behind")
	contains(t, diagnosis.Of(r, &r.Lanes[0]).Explain()[0].Question, "within-bounds")
}

func TestADeploymentBeneathAnAutoscaler(t *testing.T) {
	r := run(t, `{duration: 20m, cluster: {replicas: 4}, traffic: {rate: 200/s, capacity: 100/s}, controllers: [{type: hpa, target: 50%}], alongside: [deployment],
timeline: [{at: 1m, changeTraffic: 400/s}, {at: 74s, set: {image: v2}}]}`)
	checkNoViolations(t, r)
	equal(t, "updated", metric(r, "updated.final"), 8)
}

func TestRolloutsStayWithinTheirBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 20).Draw(t, "replicas")
		bound := func(name string, round func(float64) float64) (string, float64) {
			if percent := rapid.IntRange(0, 100).Draw(t, name); rapid.Bool().Draw(t, name+" in percent") {
				return fmt.Sprintf("%s: %d%%", name, percent), round(float64(percent*n) / 100)
			}
			pods := rapid.IntRange(0, 5).Draw(t, name+" in Pods")
			return fmt.Sprintf("%s: %d", name, pods), float64(pods)
		}
		over, surge := bound("maxSurge", math.Ceil)
		under, unavailable := bound("maxUnavailable", math.Floor)
		if strings.Contains(over, ": 0") && strings.Contains(under, ": 0") {
			t.Skip("the strategy is invalid")
		}
		if surge == 0 && unavailable == 0 {
			unavailable = 1
		}
		var timeline []string
		for _, what := range rapid.SliceOfN(rapid.SampledFrom([]string{
			"set: {image: v2}", "set: {image: v3}", "set: {image: bad}", "rollBack: {}", "crashController: {for: 5s}", "failCalls: {verb: create, count: 3}", "pauseController: 5s",
		}), 0, 5).Draw(t, "actions") {
			timeline = append(timeline, fmt.Sprintf("at: %ds, %s", rapid.IntRange(1, 60).Draw(t, "at"), what))
		}
		delay := "0s"
		if timeline == nil { // a stale cache is safe until the image changes in the middle of a rollout
			delay = rapid.SampledFrom([]string{"300ms", "{min: 0s, max: 3s}"}).Draw(t, "watchDelay")
		}
		text := rolling(n, over+", "+under, append(timeline, "at: 70s, set: {image: last}")...)
		r := lab.Run(parse(t, text, fmt.Sprint("seed=", rapid.Uint32().Draw(t, "seed")), "plant.podStart={min: 1s, max: 20s}", "api.watchDelay="+delay), record.Off)
		checkNoViolations(t, r)
		if most, least := metric(r, "replicas.peak"), metric(r, "ready.trough"); most > float64(n)+surge || least < float64(n)-unavailable || metric(r, "updated.final") != float64(n) {
			t.Fatalf("there were up to %v Pods, and down to %v ready, in\n%s", most, least, text)
		}
	})
}
