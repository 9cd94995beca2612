package tui

import (
	"strings"
	"testing"
)

func TestAPresenterHidesTheFuture(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "double-create"), HideFuture: true}, 120, 30)
	u.sees(`\[future hidden\]`).misses("✗").misses("▲").misses("8┤").misses("v violation")
	u.keys("t").sees("The text reveals the outcome")
	u.keys("v").sees("✗").keys("w").misses("What if").keys("esc home").misses("✗")
	u.keys("H").sees("✗", "8┤").misses("future hidden")
	u.keys("H end").sees("8┤", `^✗ cached: `).keys("t").misses("reveals the outcome")
}

func TestRunsThatDifferOnlyLaterLookAlikeWhileTheFutureIsHidden(t *testing.T) {
	const scenario = `{duration: 2m, controllers: [edge, level], timeline: [{at: 10s, set: {replicas: 3}}, LATER]}`
	var screens []string
	for _, later := range []string{`{at: 1m, set: {replicas: 2}}`, `{at: 90s, set: {replicas: 9}}`} {
		run := runOf(t, strings.Replace(scenario, "LATER", later, 1))
		screens = append(screens, newUser(t, Options{Run: run, HideFuture: true}, 80, 24).keys("g").enter("30s").screenText())
	}
	if screens[0] != screens[1] {
		t.Errorf("the screens differ:\n%s\n%s", screens[0], screens[1])
	}
}
