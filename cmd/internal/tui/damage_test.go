package tui

import (
	"flag"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // -rapid.seed=0 searches further
		panic(err)
	}
	m.Run()
}

var damageable = []struct{ name, scenario string }{
	{"Pods", `{duration: 20s, api: {watchDelay: 1s}, controllers: [cached, edge], timeline: [
{at: 1s, failCalls: {verb: create}}, {at: 1s, set: {replicas: 2}}, {at: 9s, crashController: {for: 1s}}, {at: 9s, deletePod: }]}`},
	{"linear", `{duration: 4s, plant: {linear: {num: [2], den: [1]}}, controllers: [{type: pid, kp: 0.3, ki: 0.1}], timeline: [{at: 1s, set: {target: 1}}]}`},
	{"trial", trial},
	{"autoscaler", scaled("50s", "{at: 1s, changeTraffic: 450/s}")},
	{"database", `{duration: 25s, cluster: {replicas: 2}, signal: diskUsage, controllers: [operator], timeline: [{at: 1s, partition: {cut: primary, for: 20s}}]}`},
}

// A recording that is still JSON, but has had values changed, is either refused
// or can be looked at in every way.
func TestADamagedRecordingIsRefusedOrHarmless(t *testing.T) {
	lessontest.Slow(t)
	for _, d := range damageable {
		t.Run(d.name, func(t *testing.T) { damage(t, d.scenario) })
	}
}

func damage(t *testing.T, scenario string) {
	saved := encoded(t, runOf(t, scenario))
	values := regexp.MustCompile(`:(-?[0-9.]+|"[a-zA-Z]*"|true)[,}]`).FindAllSubmatchIndex(saved, -1)
	wrong := []string{"0", "1", "7", "-3", "19.5", "1e15", "null", `""`, `"done"`, `"reconcile"`, `"change"`, `"call"`, `"cache"`, `"backoff"`, `"edge"`}
	rapid.Check(t, func(r *rapid.T) {
		data := saved
		places := rapid.SliceOfNDistinct(rapid.IntRange(0, 1<<30), 1, 3, rapid.ID).Draw(r, "places")
		for i := range places {
			places[i] = places[i] * 7919 % len(values)
		}
		for _, i := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(places)))) {
			data = slices.Concat(data[:values[i][2]], []byte(rapid.SampledFrom(wrong).Draw(r, "value")), data[values[i][3]:])
		}
		viewEveryWay(t, data)
	})
}

// viewEveryWay opens a recording in each viewer, unless it is refused.
func viewEveryWay(t *testing.T, data []byte) {
	run, err := upgrade.Decode(data)
	if err != nil {
		return
	}
	for i := range run.Lanes {
		diagnosis.Of(run, &run.Lanes[i]).Explain()
	}
	for _, kind := range plots.Kinds {
		o := plots.Defaults()
		o.Kind = kind
		_, _ = plots.Draw([]*record.Recording{run}, o) // refusing is fine too
	}
	u := newUser(t, Options{Run: run}, 120, 40)
	for _, keys := range []string{"d right right w", "esc v w", "esc tab end w", "esc o enter", "esc esc c", "esc s", "esc y r r w"} {
		u.keys(keys).screenText()
	}
}
