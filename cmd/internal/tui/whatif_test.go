package tui

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func encoded(t testing.TB, r *record.Recording) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := record.Write(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// same reports whether two runs would be saved alike. Encoding their events and
// series, which are plain data, would take longer than running them.
func same(t *testing.T, a, b *record.Recording) bool {
	t.Helper()
	bare := func(r record.Recording) []byte {
		r.Lanes = slices.Clone(r.Lanes)
		for i := range r.Lanes {
			r.Lanes[i].Events, r.Lanes[i].Series = nil, nil
		}
		return encoded(t, &r)
	}
	return bytes.Equal(bare(*a), bare(*b)) && slices.EqualFunc(a.Lanes, b.Lanes, func(a, b record.Lane) bool {
		return reflect.DeepEqual(a.Events, b.Events) && slices.EqualFunc(a.Series, b.Series, slices.Equal)
	})
}

func TestEveryActionCanBeInjectedAndLeavesThePast(t *testing.T) {
	lessontest.Slow(t)
	offered := map[string]bool{}
	for _, c := range []struct {
		scenario, at, next string
		offers, lacks      string
	}{
		{"split-brain", "10s", "10.001s", "bulkImport", "changeTraffic"},
		{"double-create", "3.515s", "3.516s", "apiOutage", "bulkImport"},
		{scaled("5m", "{at: 10s, changeTraffic: 400/s}"), "20s", "20.001s", "sensorOutage", "disturb"},
		{"duration: 1m\ncontrollers: [provisioner]\n", "20s", "20.001s", "resizeBalancer", "bulkImport"},
		{"duration: 1m\nprobes: {liveness: tcp}\nwebhook: {resources: Pod}\ncontrollers: [{type: level, role: {resources: any, verbs: any}}]\n", "20s", "20.001s", "revoke", "bulkImport"},
		{"duration: 1m\nplant: {zones: 2}\ncontrollers: [level]\n", "20s", "20.001s", "drainNode", "bulkImport"},
		{"duration: 1m\ncluster: {archive: {}}\nremote: {}\nplant: {zones: 3}\ncontrollers: [operator]\n", "20s", "20.001s", "failRegion", "revoke"},
		{"windup", "20s", "20.001s", "sensorOutage", "deletePod"},
		{"duration: 1m\ncluster: {backup: 1m}\ncontrollers: [kopf]\nalongside: [gitops, stack]\n", "20s", "20.001s", "deleteObject", "rollBack"},
		{"duration: 1m\ncontrollers: [deployment]\n", "20s", "20.001s", "rollBack", "commit"},
		{"duration: 1m\nkinds: [App]\nobjects: [{kind: App, name: a}]\ncontrollers: [{source: \"controller(reconciles = 'App')\\ndef reconcile(ctx, key): pass\"}]\n", "20s", "20.001s", "patchCustom", "deletePod"},
	} {
		u := start(t, c.scenario).at(c.at)
		var names []string
		for _, it := range u.keys("i").dialog.(*filterMenu).items {
			names = append(names, it.label)
		}
		u.keys("esc")
		if !slices.Contains(names, c.offers) || slices.Contains(names, c.lacks) {
			t.Errorf("%s offers %v, and should have %s and not %s", c.scenario, names, c.offers, c.lacks)
		}
		for _, name := range names {
			offered[name] = true
			inject(u, name, u.Fixed(u.cursor.At)+` of`, `^At `+c.next+` `)
		}
	}
	for _, action := range spec.Flatten(spec.Outline()) {
		if action.Variant && strings.HasPrefix(action.Path, "timeline.") && !offered[action.Name] {
			t.Errorf("no plant offers %s", action.Name)
		}
	}
}

// scaled is a scenario with one autoscaler over four Pods at half their capacity.
func scaled(duration, timeline string) string {
	return fmt.Sprintf(`{duration: %s, cluster: {replicas: 4}, plant: {podStart: 20s}, traffic: {rate: 200/s, capacity: 100/s},
controllers: [{type: hpa, target: 50%%, maxReplicas: 30}], timeline: [%s]}`, duration, timeline)
}

func inject(u user, action string, then ...string) {
	u.Helper()
	before, screen := u.runIndex, u.screenText()
	u.keys("i").choose(action).keys("enter").sees(`\[1 change\]`).sees(then...)
	for i, k := range u.lanes {
		past := before.lanes[i].Position(u.cursor)
		if !reflect.DeepEqual(k.Events[:past], before.lanes[i].Events[:past]) || k.Events[past].Name != action {
			u.Errorf("%s, in %s: the past changed, or the action is not the next event", action, k.Name)
		}
	}
	if got := u.keys("u x").screenText(); got != screen {
		u.Errorf("%s: undo gave:\n%s", action, got)
	}
}

func TestAnInjectionIsInTimeForTheNextEvent(t *testing.T) {
	// The edit's event arrives 50 µs after the cursor.
	u := start(t, `{duration: 1m, api: {latency: 100us}, controllers: [edge], timeline: [{at: 10s, set: {replicas: 3}}]}`)
	u.keys("d i").choose("dropEvents").keys("enter end").sees(`edge: ended with 1 of 3`)
}

func TestChangingAnOptionKeepsTheTime(t *testing.T) {
	u := start(t, "missed-event").keys("tab tab g").enter("30s").sees(`^replicas .* 1, 2 short +1, 2 short$`)
	u.keys("c").sees(`controllers.level.resync +1m`, `api.latency +5ms`).choose("controllers.level.resync").enter("soon").sees(`is not a duration`)
	u.keys("esc c").choose("controllers.level.resync").enter("15s").sees(`30.0000s of`, `^replicas .* 3 +1, 2 short$`)
	u.keys("L").sees(`discards your changes`).keys("n").sees(`\[1 change\]`)
}

func TestARerunNeverBlocksTheKeys(t *testing.T) {
	u := start(t, "missed-event").keys("i").choose("deletePod")
	_, rerun := u.Update(keyPress("enter"))
	u.sees(`Running it again`).keys("d").sees(`10.0000s of`).misses("1 change").keys("u").send(rerun())
	u.misses("1 change") // it was cancelled while it ran
}

func TestASavedExperimentGivesTheSameRecording(t *testing.T) {
	lessontest.Slow(t)
	eachLesson(t, func(t *testing.T, lesson string) {
		all := runOf(t, lesson)
		for _, r := range []*record.Recording{all, runOf(t, lesson, all.Lanes[1].Name)} {
			u, path := newUser(t, Options{Run: r}, 80, 24), filepath.Join(t.TempDir(), "it.yaml")
			u.keys("d right i")
			if r.IsAnalog(r.Output) {
				u.choose("disturb").enter("by: 0.3, for: 20s").keys("c").choose("sensors.output.noise").enter("0.01")
			} else {
				u.choose("failCalls").enter("verb: any, probability: 30%, for: 20s").keys("c").choose("api.latency").enter("{min: 1ms, max: 9ms}")
			}
			u.sees(`\[2 changes\]`).keys("S").enter(path).sees(`^Wrote `)
			saved, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if again := runOf(t, string(saved)); !same(t, again, u.Recording) || !again.Passed() || again.Lesson != r.Lesson {
				t.Errorf("this gives another run:\n%s", saved)
			}
		}
	})
}

func TestNothingIsOverwrittenUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	for key, name := range map[string]string{"S": "mine.yaml", "e": "mine.svg"} {
		if err := os.WriteFile(name, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		u := start(t, "missed-event").keys("d " + key).enter(name).sees(name + ` exists. Overwrite it\?`).keys("enter")
		if kept, _ := os.ReadFile(name); string(kept) != "mine" {
			t.Errorf("%s was overwritten", name)
		}
		u.keys(key).enter(name).keys("y").sees("Wrote " + name)
		// The figure is of this moment, so it does not give the ending away.
		if got, _ := os.ReadFile(name); !bytes.Contains(got, []byte("Without a resync")) || bytes.Contains(got, []byte("never settles")) {
			t.Errorf("%s is not what was asked for", name)
		}
	}
}
