package lab_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestLoadMeetsCapacity(t *testing.T) {
	const fixed = "{duration: 1h, cluster: {replicas: 4}, traffic: {rate: 100/s, capacity: 100/s}, controllers: [level], timeline: [ENTRY]}"
	for _, c := range []struct {
		entry, metric   string
		want, tolerance float64
	}{
		{"{at: 0s, changeTraffic: 300/s}", "utilization.final", 75, 0},
		{"{at: 0s, changeTraffic: 300/s}", "latency.final", 1.0 / (100 - 75), 1e-9}, // M/M/1
		{"{at: 0s, changeTraffic: 300/s}", "replicaHours", 4, 0},
		{"{at: 1m, changeTraffic: {rate: 900/s, for: 90s}}", "timeOverloaded", 90, 0},
		{"{at: 0s, changeTraffic: {rate: 700/s, over: 1h}}", "timeOverloaded", 1800, 1},  // it passes 400/s halfway
		{"{at: 0s, waveTraffic: {peak: 500/s, period: 30m}}", "timeOverloaded", 1200, 1}, // a sine is in its top quarter for a third of the time
		{"{at: 0s, waveTraffic: {peak: 500/s, period: 30m}}", "traffic.mean", 300, 1e-6},
	} {
		near(t, c.entry+" "+c.metric, metric(run(t, strings.Replace(fixed, "ENTRY", c.entry, 1)), c.metric), c.want, c.tolerance)
	}
}

// replicaChanges returns the counts that the first lane asked for, each with its time to the second.
func replicaChanges(r *record.Recording) string {
	var told []string
	for _, p := range r.Series(&r.Lanes[0], "desired")[1:] {
		told = append(told, strconv.Itoa(int(p.Value))+"@"+strconv.Itoa(int(p.At.Seconds())))
	}
	return strings.Join(told, " ")
}

// Each is worked by hand from the autoscaler's documented rules. The load changes at
// 0s, and the pass at 15s is the first to see it.
func TestTheAutoscalersRules(t *testing.T) {
	const world = `{duration: 7m, cluster: {replicas: FROM}, plant: {podStart: 1s}, traffic: {rate: BEFORE, limit: 10000%},
  controllers: [{type: hpa, target: 50%, OPTIONS}], timeline: [{at: 0s, changeTraffic: AFTER}]}`
	for _, c := range []struct {
		name         string
		from, needed int
		options      string
		want         string
	}{
		{"within the tolerance", 20, 22, "", ""},
		{"just past it", 20, 23, "", "23@15"},
		{"no behavior: double, or 4", 1, 20, "", "4@15 8@30 16@45 20@60"},
		{"any behavior: double, or add 4", 1, 20, "behavior: {}, warmUp: 0s", "5@15 10@30 20@45"},
		{"the window", 20, 5, "", "5@300"},
		{"no window", 20, 5, "behavior: {scaleDown: {stabilizationWindowSeconds: 0}}", "5@15"},
		{"a window going up", 4, 8, "behavior: {scaleUp: {stabilizationWindowSeconds: 60}}", "8@60"},
		{"Pods a minute", 10, 4, "window: off, behavior: {scaleDown: {policies: [{type: Pods, value: 2, periodSeconds: 60}]}}", "8@15 6@75 4@135"},
		// The example in the Kubernetes documentation: 80 goes to 72, and then, as 7.2 is rounded up, to 64.
		{"the larger of two", 80, 50, "window: off, behavior: {scaleDown: {policies: [{type: Pods, value: 4, periodSeconds: 60}, {type: Percent, value: 10, periodSeconds: 60}]}}",
			"72@15 64@75 57@135 51@195"},
		{"the smaller", 80, 68, "window: off, behavior: {scaleDown: {selectPolicy: Min, policies: [{type: Pods, value: 5, periodSeconds: 60}, {type: Percent, value: 10, periodSeconds: 60}]}}",
			"75@15"},
		{"disabled", 20, 5, "behavior: {scaleDown: {selectPolicy: Disabled}}", ""},
		{"its own tolerance", 20, 21, "behavior: {scaleUp: {tolerance: 0.01}}", "21@15"},
		{"the bound", 4, 20, "maxReplicas: 6", "6@15"},
		{"outside the bounds", 2, 2, "minReplicas: 5", "5@0"},
		{"zero is off", 0, 9, "", ""},
	} {
		text := strings.NewReplacer("FROM", strconv.Itoa(c.from), "BEFORE", strconv.Itoa(50*c.from), "AFTER", strconv.Itoa(50*c.needed), "OPTIONS", c.options).Replace(world)
		equal(t, c.name, replicaChanges(run(t, text)), c.want)
	}
}

// A restart begins the history with the current count, so the 300 s begin again.
// kube-controller-manager 1.34.3 also ends at 15. Each scale-up overwrites the one before, so
// the policy of 600s knows only of the last 16 Pods, and allows one fewer than 32 − 16.
func TestAScaleUpIsForgottenAfterItsOwnLongestPeriod(t *testing.T) {
	const text = `{duration: 5m, cluster: {replicas: 4}, plant: {podStart: 1s}, traffic: {rate: 200/s, capacity: 100/s, limit: 1000%},
controllers: [{type: hpa, target: 50%, maxReplicas: 40, warmUp: 0s, behavior: {scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 1, periodSeconds: 600}]}}}],
timeline: [{at: 20s, changeTraffic: 1600/s}, {at: 3m, changeTraffic: 200/s}]}`
	r := run(t, text)
	equal(t, "the peak", metric(r, "replicas.peak"), 32)
	equal(t, "the end", metric(r, "desired.final"), 15)
	r = run(t, text, "controllers.hpa.behavior.scaleUp={policies: [{type: Percent, value: 1000, periodSeconds: 600}]}")
	equal(t, "the end, with every scale-up still stored", metric(r, "desired.final"), 4)
}

// kube-controller-manager 1.34.3 also goes to 12, for 119m a Pod against 100m.
func TestAManifestsAverageValueIsComparedInMillicores(t *testing.T) {
	const text = `{duration: 10m, cluster: {replicas: 10}, traffic: {rate: 119/s, capacity: 100/s}, controllers: [{type: hpa, request: 1, manifest: {
apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 40, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 100m}}}]}}}]}`
	equal(t, "as an AverageValue", metric(run(t, text), "replicas.final"), 12)
	equal(t, "as a Utilization", metric(run(t, text, "controllers.hpa.targetType=Utilization"), "replicas.final"), 10)
}

func TestARestartBeginsTheScaleDownWindowAgain(t *testing.T) {
	r := run(t, `{duration: 10m, cluster: {replicas: 20}, traffic: {rate: 1000}, controllers: [{type: hpa, target: 50%}],
  timeline: [{at: 0s, changeTraffic: 250}, {at: 100s, crashController: {for: 20s}}]}`)
	desired := r.Series(&r.Lanes[0], "desired")
	equal(t, "as the window ends", desired.At(record.FromSeconds(120+299)), 20)
	equal(t, "a pass later", desired.At(record.FromSeconds(120+316)), 5)
}

func TestAStartUpBurstIsNotTakenForLoad(t *testing.T) {
	const text = `{duration: 20m, cluster: {replicas: 4}, plant: {podStart: 50s}, traffic: {rate: 200/s, limit: 400%, burst: {cpu: 300%, for: 50s}},
  controllers: [{type: hpa, target: 50%}], timeline: [{at: 1m, changeTraffic: 300/s}]}`
	equal(t, "the peak", metric(run(t, text), "replicas.peak"), 6)
	if peak := metric(run(t, text, "plant.podStart=1s"), "replicas.peak"); peak <= 8 {
		t.Errorf("Pods that say they are ready in the burst take it only to %v", peak)
	}
}

func TestNeededIsAnAutoscalersSetpoint(t *testing.T) {
	const text = `{duration: 10m, cluster: {replicas: 20}, traffic: {rate: 1000/s}, controllers: [{type: hpa, target: 50%}], timeline: [{at: 1m, changeTraffic: 1090/s}]}`
	tolerated, capped := run(t, text), run(t, text, "controllers.hpa.maxReplicas=20", "timeline.1.changeTraffic=1500/s")
	equal(t, "needed", metric(tolerated, "needed.final"), 22)
	equal(t, "the error", metric(tolerated, "replicas.steadyStateError"), 2)
	equal(t, "violations within the tolerance", len(tolerated.Lanes[0].Violations), 0)
	equal(t, "violations at the bound", strings.Join(capped.Lanes[0].Broken(), " "), "converges")
}
