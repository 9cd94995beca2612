package tui

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// linear is a scenario with a lag of 10s, whose target is set to 1 at 10s.
func linear(plant, controllers, timeline string) string {
	return `{duration: 3m, plant: {linear: {num: [1], den: [10, 1], ` + plant + `}}, controllers: [` + controllers + `],
timeline: [{at: 10s, set: {target: 1}}, ` + timeline + `]}`
}

const unstable = `{duration: 1m, plant: {linear: {num: [1], den: [1, -1]}}, timeline: [{at: 5s, set: {target: -1}}],
controllers: [{name: weak, type: pid, kp: 0.2, period: 100ms}, {name: firm, type: pid, kp: 3, ki: 1, period: 100ms}, open-loop]}`

func TestALinearLoopsRowsGoOnceRoundIt(t *testing.T) {
	// Until the first news comes, at 14s, the error stays 1 and the integral gains 0.1 a pass.
	u := start(t, linear("limits: {max: 2.25}", `{type: pid, kp: 2, ki: 0.1, antiWindup: none, override: {sensors: {output: {delay: 4s}}}}`, ""))
	u.at("11.5s").sees(`^target +1$`, `^output +0.297, 0.703 low`, `^measured +≠ 0, 4.5s old`, `^error +1$`, `^P term +2$`, `^I term +0.2$`, `^control +2.2$`)
	u.misses("D term").misses("Pods").at("13s").sees(`^I term +0.4$`, `^control +2.25 MAX; it wants 2.4$`)
	u.keys("r").sees(`14.0000s of`, `^I term +0.5$`).keys("R R").sees(`12.0000s of`, `^I term +0.3$`)
}

func TestWhatAControllerLacksIsLeftBlank(t *testing.T) {
	u := start(t, linear("", `open-loop, on-off, {type: pid, kp: 4}`, `{at: 1m, crashController: {for: 20s}, lanes: [pid]}`))
	u.at("10s").sees(`^measured +it never reads it +0 +0$`, `^error +1 +1$`, `^P term {40,}4$`, `^control +1 +1 +4$`)
	u.at("65s").sees(`^measured .* nothing: it is down$`, `^control .* 0.8, unchanged$`, `^P term$`)
}

// The open loop's output is 1 − exp(−t/10s), which is within 2% after 10s × ln 50.
func TestAStepStopsWhereTheOutputSettles(t *testing.T) {
	u := start(t, linear("", "open-loop", "")).keys("right").sees(`10.0000s of`, `^10s: target is set to 1`)
	u.keys("right").sees(`^The output settles within 2% of the target`)
	if got, want := u.cursor.At.Seconds(), 10+10*math.Log(50); math.Abs(got-want) > 0.01 {
		t.Errorf("it settles at %vs, want %vs", got, want)
	}
	u.keys("w").sees(`^What led to`).keys("esc right").sees(`3m00.0000s of`)
}

func TestStepsTellTheStoryOfWindup(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "windup", "none")}, 80, 24)
	var story []string
	for u.keys("right"); u.notice == ""; u.keys("right") {
		if text := u.momentsNow(); text != "" {
			story = append(story, text)
		}
	}
	want := []string{
		"In the timeline: target is set to 1.", "The output passes the target.", "none measures an error of -0.193: P -0.965, I 2.16 make 1.19.",
		"The output is furthest from the target, at 1.19.", "The output settles within 2% of the target.",
	}
	if !slices.Equal(story, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(story, "\n"), strings.Join(want, "\n"))
	}
}

func TestADivergingLaneIsSaidToBe(t *testing.T) {
	u := start(t, unstable).keys("end").sees(`^output +DIVERGED +-1 +DIVERGED$`, `↓-∞┤.*↓↓↓`)
	u.keys("tab").sees(` -1┤`).misses("↓↓")
}

func TestKeysWithNothingToShowAreNotOffered(t *testing.T) {
	u := start(t, "windup").at("1m")
	if before := u.screenText(); u.keys("o").screenText() != before {
		t.Errorf("o opened:\n%s", u.screenText())
	}
	u.keys("?").sees(`chart the next`).misses("objects").keys("esc y").sees(`^control +0s`, `^now 1.2 `).keys("y y").misses("now ")
	u.keys("c").sees(`plant.linear.den +\[30, 1\]`).misses("api.").misses(".target")
	u.keys("esc i").choose("set").sees(`^> target: 0.5`, `It takes target\.`)
	start(t, "missed-event").keys("?").sees(`objects`)
}

func TestTheQuizAsksWhatALinearLoopGetsWrong(t *testing.T) {
	quiz := func(scenario string) user { return newUser(t, Options{Run: runOf(t, scenario), Quiz: true}, 80, 24) }
	quiz(unstable).keys("end").sees(`5.0000s of`, `Will weak be stable\?`).misses("↓").enter("n").sees(`^Right: no`).keys("enter").enter("y").sees(`^Right: yes`)
	quiz(linear("", `{type: pid, kp: 4}`, "")).keys("end").sees(`Will pid settle on its setpoint\?`).enter("y").sees(`^Not y: no`)
	quiz("windup").keys("end").sees(`percentage of the step will none overshoot`).enter("20").sees(`^Right: 19.3%`)
	quiz(linear("", "open-loop", "")).keys("end").sees(`How long will open-loop take to settle, from 10s\?`).enter("40s").sees(`^Right: 39.1s`)
	u := quiz(`{duration: 1m, plant: {linear: {num: [1], den: [1, 1]}}, controllers: [pid]}`)
	u.sees(`\[no questions\]`, `nothing to predict`).keys("end").sees(`1m00.0000s of`)
}

func TestASavedRecordingShowsTheSameScreens(t *testing.T) {
	for _, scenario := range []string{unstable, autoscalers} {
		run := runOf(t, scenario)
		saved, err := upgrade.Decode(encoded(t, run))
		if err != nil {
			t.Fatal(err)
		}
		a, b := newUser(t, Options{Run: run}, 120, 40), newUser(t, Options{Run: saved}, 120, 40)
		for _, keys := range []string{"d right right", "r r", "w", "esc y tab end", "home i"} {
			if want, got := a.keys(keys).screenText(), b.keys(keys).screenText(); got != want {
				t.Errorf("after %s, got\n%swant\n%s", keys, got, want)
			}
		}
	}
}

func TestAStepStopsWhereAThermostatSwitches(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "thermostat", "on-off")}, 80, 24).at("2m")
	first := u.keys("right").sees(`^control goes from [01] to [01]\.`).momentsNow()
	if second := u.keys("right").sees(`^control goes from [01] to [01]\.`).momentsNow(); second == first {
		t.Errorf("a switch was skipped between two steps that both say %q", first)
	}
}
