package tui

import "testing"

const autoscalers = `{title: A spike in traffic, duration: 20m, cluster: {replicas: 4}, plant: {podStart: 20s}, traffic: {rate: 200/s, capacity: 100/s},
controllers: [{type: hpa, target: 50%, maxReplicas: 30}, {name: capped, type: hpa, target: 50%, maxReplicas: 6},
{type: pid, target: 50%, kp: 0.3, ki: 0.02, period: 15s}], timeline: [{at: 2m, changeTraffic: {rate: 700/s, for: 6m}}]}`

const scaledDatabase = `{duration: 3m, cluster: {replicas: 2, storage: 10Gi}, traffic: {rate: 100/s},
controllers: [{type: hpa, target: 50%, alongside: [operator]}], timeline: [{at: 10s, changeTraffic: 200/s}]}`

// Four Pods at 95% need ceil(4 × 95 ÷ 50) = 8, and eight at 25% need 4.
func TestAnAutoscalersRowsGoOnceRoundIt(t *testing.T) {
	u := start(t, scaled("20m", `{at: 1m, changeTraffic: 380/s}, {at: 5m, changeTraffic: 200/s}`))
	u.at("70s").sees(`^traffic +380/s$`, `^needed +8$`, `^Pods +● db-0  ● db-1  ● db-2  ● db-3$`, `^CPU +95%$`,
		`^measured +≠ 50%, 10s old`, `^wants +no change`, `^held by +its tolerance`, `^desired +4$`).misses("terms")
	u.keys("r").sees(`^measured +95%$`, `^wants +8$`, `^held by +nothing`, `^desired +4 → 8$`)
	u.keys("r").sees(`^Pods +●●●●◐◐◐◐$`, `^measured +95%$`, `^held by +unready or missing metrics`)
	u.keys("right right").sees(`^Pods +●{8}$`)
	u.at("7m").sees(`^Pods +●{8}$`, `^wants +4$`, `^held by +its stabilization window`, `^desired +8$`)
	u.keys("w").sees(`^Why had the sizing error not ended by 7m`, `held by its stabilization window`)
}

func TestOverloadAndBoundsAreShown(t *testing.T) {
	u := start(t, autoscalers).at("7m").sees(`^CPU +50%.* 100% OVERLOADED.* \d+%`, `^held by +its tolerance +its bounds`, `^terms {40,}.*I \d`)
	u.keys("tab").sees(`┤ +▒{18,20}$`) // six minutes of twenty, in 63 columns
}

func TestAnAutoscalerWithNoMetricsSaysSo(t *testing.T) {
	u := start(t, scaled("10m", `{at: 1m, sensorOutage: {sensor: cpu, for: 5m}}`)).keys("d right")
	u.sees(`^The reconcile failed: the metrics API does not answer`, `^wants +no decision: the metrics API`)
	u.at("5m").sees(`^measured +50%, 4m15s old`).at("7m").sees(`^wants +no change`)
}

func TestAnAutoscalerAlongsideIsFollowed(t *testing.T) {
	u := start(t, `{duration: 5m, cluster: {replicas: 4}, traffic: {rate: 200/s}, timeline: [{at: 1m, changeTraffic: 380/s}],
controllers: [{type: level, alongside: [{type: hpa, target: 50%}]}, {name: fixed, type: level}]}`)
	u.keys("d r r").sees(`^measured +95% +it never reads it`, `^desired +4 → 8 +4$`)
}

func TestAnAutoscalerAtRestCostsNoStepsAndNoLines(t *testing.T) {
	const rises = `{at: 1m, changeTraffic: 380/s}`
	short, long := start(t, scaled("1h", rises)), start(t, scaled("24h", rises))
	if a, b := short.selected(), long.selected(); len(a.steps) != len(b.steps) || len(a.lines) != len(b.lines) || len(b.Events) < 10*len(a.Events) {
		t.Errorf("1h has %d steps and %d lines in %d events; 24h has %d and %d in %d", len(a.steps), len(a.lines), len(a.Events), len(b.steps), len(b.lines), len(b.Events))
	}
	long.at("5h").sees(`without repeated decisions`).keys("r").sees(`no later decision that differs`)
}

func TestPodsUnderLoadWithNoAutoscalerKeepTheirRows(t *testing.T) {
	start(t, `{duration: 1m, cluster: {replicas: 3}, traffic: {rate: 250/s}, controllers: [level], timeline: [{at: 10s, deletePod: }]}`).
		at("11s").sees(`^believes `, `^CPU +100% OVERLOADED`)
}

func TestTheQuizAsksWhatTellsAutoscalersApart(t *testing.T) {
	quiz := func(scenario string) user { return newUser(t, Options{Run: runOf(t, scenario), Quiz: true}, 80, 24) }
	quiz(autoscalers).keys("end").sees(`What will timeOverloaded be for hpa\?`).keys("esc enter").enter("6m").sees(`^Right: 6m\.`)
	quiz(scaled("10m", `{at: 1m, changeTraffic: 380/s}`)).keys("end").sees(`How long will hpa take to settle, from 1m\?`).enter("15s").sees(`^Right`)
	quiz(scaled("10m", "")).sees(`nothing to predict`)
}
