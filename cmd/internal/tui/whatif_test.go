package tui

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func encoded(t *testing.T, r *record.Recording) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := record.Write(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestEveryActionCanBeInjectedAndLeavesThePast(t *testing.T) {
	for _, action := range spec.Flatten(spec.Outline()) {
		if !action.Variant || !strings.HasPrefix(action.Path, "timeline.") {
			continue
		}
		inject(start(t, "split-brain").keys("g").enter("10s"), action.Name, `10.0000s of`, `^At 10.001s `)
		if u := start(t, "double-create").keys("v"); !u.needsDatabase(action) {
			inject(u, action.Name, `3.5150s of`, `^At 3.516s `)
		}
	}
	start(t, "double-create").keys("i").sees(`apiOutage`).misses("bulkImport")
}

func inject(u user, action string, then ...string) {
	u.Helper()
	before, screen := u.take, u.look()
	u.keys("i").choose(action).keys("enter").sees(`\[1 change\]`).sees(then...)
	for i, k := range u.lanes {
		past := before.lanes[i].Position(u.cursor)
		if !reflect.DeepEqual(k.Events[:past], before.lanes[i].Events[:past]) || k.Events[past].Name != action {
			u.Errorf("%s, in %s: the past changed, or the action is not the next event", action, k.Name)
		}
	}
	if got := u.keys("u x").look(); got != screen {
		u.Errorf("%s: undo gave:\n%s", action, got)
	}
}

func TestAnInjectionIsInTimeForTheNextEvent(t *testing.T) {
	// The edit's event arrives 50 µs after the cursor.
	u := start(t, `{duration: 1m, api: {latency: 100us}, controllers: [edge], timeline: [{at: 10s, set: {replicas: 3}}]}`)
	u.keys("d i").choose("dropEvents").keys("enter end").sees(`edge: stuck at 1 of 3`)
}

func TestChangingAnOptionKeepsTheTime(t *testing.T) {
	u := start(t, "missed-event").keys("tab tab g").enter("30s").sees(`^truth .* 1, 2 short +1, 2 short$`)
	u.keys("c").sees(`controllers.level.resync +1m`, `api.latency +5ms`).choose("controllers.level.resync").enter("soon").sees(`is not a duration`)
	u.keys("esc c").choose("controllers.level.resync").enter("15s").sees(`30.0000s of`, `^truth .* 3 +1, 2 short$`)
	u.keys("L").sees(`discards your changes`).keys("n").sees(`\[1 change\]`)
}

func TestARerunNeverBlocksTheKeys(t *testing.T) {
	u := start(t, "missed-event").keys("i").choose("deletePod")
	_, rerun := u.Update(keyPress("enter"))
	u.sees(`Running it again`).keys("d").sees(`10.0000s of`).misses("1 change").keys("u").send(rerun())
	u.misses("1 change") // it was cancelled while it ran
}

func TestASavedExperimentGivesTheSameRecording(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, lesson := range scenarios.Names() {
		all := runOf(t, lesson)
		for _, r := range []*record.Recording{all, runOf(t, lesson, all.Lanes[1].Name)} {
			u := sit(t, Options{Run: r}, 80, 24)
			u.keys("d right i").choose("failCalls").enter("verb: any, probability: 30%, for: 20s")
			u.keys("c").choose("api.latency").enter("{min: 1ms, max: 9ms}").sees(`\[2 changes\]`)
			u.keys("S").enter("it.yaml").sees(`Wrote it.yaml`)
			saved, err := os.ReadFile("it.yaml")
			if err != nil || os.Remove("it.yaml") != nil {
				t.Fatal(err)
			}
			if again := runOf(t, string(saved)); !bytes.Equal(encoded(t, again), encoded(t, u.Recording)) || !again.Passed() || again.Lesson != r.Lesson {
				t.Errorf("%s: this gives another run:\n%s", lesson, saved)
			}
		}
	}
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
		if got, _ := os.ReadFile(name); !bytes.Contains(got, []byte("One lost event")) || bytes.Contains(got, []byte("never settles")) {
			t.Errorf("%s is not what was asked for", name)
		}
	}
}
