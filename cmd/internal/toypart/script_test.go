package toypart

import (
	"strings"
	"testing"
)

// withScript returns a scenario whose only lane is a script, with some settings and the body of its reconcile.
func withScript(t *testing.T, settings, body string) string {
	t.Helper()
	source := "controller(makesPods = False, " + settings + ")\ndef reconcile(ctx, key):\n  " + strings.ReplaceAll(body, "\n", "\n  ")
	return "duration: 2m\ncontrollers:\n- name: mine\n  source: |\n    " + strings.ReplaceAll(source, "\n", "\n    ") + "\n"
}

const needsChiller = `needs = ["chiller"], resync = "7s"`

func TestAScriptBringsItReadsItAndActsOnIt(t *testing.T) {
	const body = `room = ctx.sensors.room()
if not room.cooled:
  if ctx.chiller.reset("main", delay = 1).reason != "Conflict":
    fail("the wrong breaker was closed")
  return ctx.chiller.reset(room.tripped)`
	// It trips at 20s and is seen at 21s. The wrong breaker takes 1s, and the right one 2s.
	scenario := withScript(t, needsChiller, body) + `timeline: [{at: 20s, tripChiller: {breaker: pump}}]
expect: {mine: {timeUncooled: {atLeast: 4s, atMost: 4.1s}, violates: []}}`
	contains(t, loopsim(t, 0, "run", save(t, scenario)), "had no cooling for 4")
}

func TestAScriptIsToldHowToUseIt(t *testing.T) {
	for _, c := range []struct{ settings, body, want string }{
		{"", `ctx.sensors.room()`, `controller(needs = ["chiller"])`},
		{needsChiller, `ctx.chiller.reset()`, "it is ctx.chiller.reset(breaker, delay = 2) → err"},
		{needsChiller, `ctx.chiller.reset("pumpp")`, "did you mean pump?"},
		{needsChiller, `ctx.chiller.reset("pump", delay = -1)`, "delay cannot be -1"},
		{needsChiller, `ctx.sensors.room().coled`, "did you mean cooled?"},
	} {
		contains(t, loopsim(t, 1, "run", save(t, withScript(t, c.settings, c.body))), c.want)
	}
	contains(t, loopsim(t, 2, "run", save(t, withScript(t, `needs = ["chiler"]`, "pass"))), "did you mean chiller?")
}

// The script reference is written from the same topics as explain.
func TestExplainListsWhatAScriptGetsOfIt(t *testing.T) {
	for topic, doc := range map[string]string{
		"controller.needs":  "chiller.",
		"ctx.sensors.room":  "room() → room",
		"ctx.chiller.reset": "Closes a breaker",
		"values.room":       "cooled, tripped",
	} {
		contains(t, loopsim(t, 0, "explain", topic), doc)
	}
}
