package tui

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

var update = flag.Bool("update", false, "rewrite the expected screens")

const incident = `{title: A disk fills, start: "14:00", duration: 1h, signal: diskUsage, cluster: {replicas: 2, storage: 10Gi},
controllers: [{type: operator, maxSize: 10Gi}], timeline: [{at: "14:10", bulkImport: {size: 20Gi, rate: 4MB/s}}],
observed: {diskUsage: {data: "14:05,20%\n14:20,45%\n14:35,70%\n14:50,100%"}}}`

func TestScreens(t *testing.T) {
	for _, c := range []struct {
		file, lesson, keys string
		width, height      int
	}{
		{"missed-event-80x24", "missed-event", "right right right", 80, 24},
		{"double-create-80x24", "double-create", "v", 80, 24},
		{"double-create-160x50", "double-create", "v r r r", 160, 50},
		{"backoff-focus-160x50", "backoff", "f d d", 160, 50},
		{"split-brain-80x24", "split-brain", "v", 80, 24},
		{"split-brain-160x50", "split-brain", "v v", 160, 50},
		{"disk-fill-80x24", "disk-fill", "v", 80, 24},
		{"lagging-replica-focus-80x24", "lagging-replica", "f v", 80, 24},
		{"full-stack-focus-160x50", "full-stack", "f v", 160, 50},
		{"instance-80x24", "lagging-replica", "v o down down down down down enter", 80, 24},
		{"incident-80x24", incident, "v", 80, 24},
		{"windup-80x24", "windup", "right right right right right", 80, 24},
		{"thermostat-160x50", "thermostat", "d d right right right", 160, 50},
		{"autoscalers-80x24", autoscalers, "d right right right", 80, 24},
		{"copies-80x24", copies, "d d d d right", 80, 24},
		{"alerts-100x30", "alerts", "end", 100, 30},
		{"fleet-80x24", fleet, "d right right right", 80, 24},
		{"trial-80x24", trial, "d d", 80, 24},
		{"trial-140x40", trial, "d d r", 140, 40},
		{"map-double-create-80x24", "double-create", "m v", 80, 24},
		{"map-split-brain-160x50", "split-brain", "m v", 160, 50},
		{"why-80x24", "double-create", "v w", 80, 24},
		{"object-80x24", "double-create", "v r r o down down enter", 80, 24},
	} {
		got, path := newUser(t, Options{Run: runOf(t, c.lesson)}, c.width, c.height).keys(c.keys).screenText(), "testdata/"+c.file+".txt"
		if *update {
			rewrite(t, path, shownIn[c.file], got)
		}
		if want, _ := os.ReadFile(path); string(want) != got {
			t.Errorf("%s (-want +got); if that is meant, use -update:\n%s", path, cmp.Diff(string(want), got))
		}
	}
}

// shownIn names the page that shows a screen.
var shownIn = map[string]string{
	"double-create-80x24": "README.md", "missed-event-80x24": "docs/viewing.md",
}

// rewrite replaces an expected screen, and its copy in a page if one shows it.
func rewrite(t *testing.T, path, page, screen string) {
	t.Helper()
	old, _ := os.ReadFile(path) // a new screen has none
	err := os.WriteFile(path, []byte(screen), 0o644)
	if text, _ := os.ReadFile("../../../" + page); err == nil && len(old) > 0 && strings.Contains(string(text), string(old)) {
		err = os.WriteFile("../../../"+page, []byte(strings.Replace(string(text), string(old), screen, 1)), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheDocsShowTheRealScreens(t *testing.T) {
	for file, page := range shownIn {
		text, _ := os.ReadFile("../../../" + page)
		if screen, err := os.ReadFile("testdata/" + file + ".txt"); err != nil || !strings.Contains(string(text), string(screen)) {
			t.Errorf("%s does not show testdata/%s.txt as it is now (%v)", page, file, err)
		}
	}
}

// Every press changes the screen, and going back retraces the same screens.
func TestForwardThenBack(t *testing.T) {
	eachLesson(t, func(t *testing.T, lesson string) {
		u := start(t, lesson)
		steps := u.retrace("right", "left")
		u.retrace("down", "up")
		if i := slices.IndexFunc(steps[1:], func(c replay.Cursor) bool { return u.keys("pgdown").cursor != c }); i >= 0 {
			t.Errorf("PageDown differs from Right at step %d", i+1)
		}
		for i, c := range slices.Backward(steps[:len(steps)-1]) {
			if u.keys("pgup").cursor != c {
				t.Fatalf("PageUp differs from Left at step %d", i)
			}
		}
	})
}

// retrace goes forward by one key and back by another, and returns where it stopped.
func (u user) retrace(forward, back string) []replay.Cursor {
	screens, stops := []string{u.screenText()}, []replay.Cursor{u.cursor}
	for len(screens) < 120 && u.keys(forward).notice == "" {
		screens, stops = append(screens, u.screenText()), append(stops, u.cursor)
		if screens[len(screens)-1] == screens[len(screens)-2] {
			u.Fatalf("%s changed nothing:\n%s", forward, u.screenText())
		}
	}
	for _, want := range slices.Backward(screens[:len(screens)-1]) {
		if got := u.keys(back).screenText(); got != want || len(screens) < 4 {
			u.Fatalf("%s, of %d steps (-forward +back):\n%s", back, len(screens), cmp.Diff(want, got))
		}
	}
	return stops
}

func TestBeliefStandsBesideTruth(t *testing.T) {
	start(t, "missed-event").keys("g").enter("30s").
		sees(`^desired +3 ≠ it thinks 1 +3; last read 1 `, `^replicas +1, 2 short`, `^queue +empty +empty +resync 30s +resync 30s`)
	u := start(t, "backoff").keys("g").enter("8m").sees(`^queue +backoff 3m6s`, `^wrote +create ✗ InternalError`, `^waiting +failing, 7m50s`)
	u.keys("g").enter("9m").sees(`^queue +backoff 2m6s`)
	u.keys("g").enter("6m30s").sees(`^queue +backoff 4m36s +empty +resync 30s, backoff`)
	start(t, "double-create").keys("v").sees(`^believes +2 ≠ 4 +3 \(read 1, \+2\) +1 ≠ 3`)
	start(t, "controller-crash").keys("g").enter("25s").sees(`^believes +nothing: it is down`, `^queue +down; restarts in 15s`)
	start(t, "expectations-expire").keys("g").enter("2m1s").sees(`^in flight 6; the watch is stalled`, `^wrote +nothing, though it counts 1 of 3`)
	start(t, "rolling-update").keys("g").enter("5m").sees(`^believes +13 replicas +11 replicas +10 replicas`)
	start(t, "coalescing").keys("g").enter("2s").sees(`^queue +\d+ events +a reconcile is due +coalesce 1.05s`)
}

func TestAPodOnADeadNodeIsNotShownAsReady(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "self-healing", "dead-node")}, 80, 24)
	u.keys("g").enter("29s").sees(`^Pods +● db-0  ● db-1  ● db-2$`)
	u.keys("g").enter("31s").sees(`^Pods +● db-0  ● db-1  † db-2$`, `^unhealthy +node-3: dead`)
	u.send(tea.WindowSizeMsg{Width: 160, Height: 50})
	u.sees(`† db-2 dead, but still listed as Ready`).keys("g").enter("81s").sees(`! db-2 NodeLost`)
}

func TestARestartForgetsWhatWasRead(t *testing.T) {
	start(t, `{duration: 1m, controllers: [level], timeline: [{at: 5s, apiOutage: {for: 20s}}, {at: 6s, crashController: {for: 1s}}]}`).
		keys("g").enter("10s").sees(`^believes +nothing since its restart`, `^read +no reconcile yet`)
}

func TestOtherKeys(t *testing.T) {
	u := start(t, "controller-crash")
	u.keys("d").sees(`10.0000s of`).keys("d").sees(`20.0000s of`).keys("d").sees(`no later disturbance`)
	u.keys("v").sees(`40.01\d+s of`, `edge-replay ✗`).keys("D").sees(`20.0000s of`)
	u.keys("tab tab r").sees(`log of level`, `^wrote +.* create 2 Pods$`).keys("r R").sees(`^believes .* 4 \(read 2, \+2\)$`)
	u.keys("f").misses("edge-ignore").keys("esc").sees("edge-ignore")
	u.keys("home /").enter("READY").sees(`^▸.*kubelet .*: Ready`).keys("N").sees(`No earlier event`)
	u.keys("end &").enter("creates pod").sees(`with “creates pod”`).misses("reconciles").keys("esc").sees("reconciles")
	u.keys("g").enter("90").sees(`90 has no unit`).keys("esc").sees(`2m00.0000s of`, `^✓ level: reached 4 Pods after 20s`)
	u.keys("s").sees(`controllers/level.go`, `func \(r \*level\) Reconcile`).keys("esc t").sees(`^The question`)
	u.keys("esc ?").sees(`by single event`).keys("end").sees(`The mouse`).keys("pgdown").sees(`log of level`)
	for _, key := range []tea.KeyPressMsg{keyPress("q"), {Code: 'c', Mod: tea.ModCtrl}} {
		if _, cmd := u.Update(key); cmd == nil || cmd() != (tea.QuitMsg{}) {
			t.Errorf("%s does not quit", key)
		}
	}
}

func TestMoreLanesScrollAndTheWindowCanChange(t *testing.T) {
	u := start(t, "double-create").sees(`1 of 5›.*names`).misses("read-y")
	u.keys("tab tab tab tab").sees(`‹5 of 5.*▸read-your-writes`).misses("cached")
	u.send(tea.WindowSizeMsg{Width: 40, Height: 10})
	u.sees(`too small`).keys("right").send(tea.WindowSizeMsg{Width: 160, Height: 50})
	u.sees(`cached .* level .*▸read-your-writes`, `● db-0 Ready`)
}

func TestTheMouse(t *testing.T) {
	u := start(t, "missed-event")
	l := u.layout()
	u.send(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	u.sees(`10.0000s of`).send(tea.MouseClickMsg{X: 50, Y: 3, Button: tea.MouseLeft})
	u.sees(`▸level `).send(tea.MouseClickMsg{X: chartLeft + u.chart.Columns/2, Y: l.noteTop - 2, Button: tea.MouseLeft})
	u.sees(`1m2\d\.\d+s of`).send(tea.MouseClickMsg{X: 20, Y: l.logTop + 1, Button: tea.MouseLeft})
	u.sees(`1m05\.\d+s of`)
}

func TestPlayingSkipsIdleTime(t *testing.T) {
	frames := func(keys string) (n int) {
		u := start(t, "backoff").keys(keys)
		for ; u.playing; n++ {
			u.Update(tickMsg{u.generation})
		}
		u.sees(`14m00.0000s of`)
		return n
	}
	// Fourteen minutes would be 16,800 frames.
	if normal, fast := frames("space"), frames("+ + space"); normal > 16_800/10 || fast > normal/4 {
		t.Errorf("%d frames, and %d at ten times the speed", normal, fast)
	}
	u := start(t, "backoff").keys("space").sees(`▶ 1×`)
	stale := tickMsg{u.generation}
	if _, cmd := u.keys("space space").Update(stale); cmd != nil {
		t.Error("a tick from before a pause was played, which would double the speed")
	}
}

func TestWithNoScenarioItOpensOnTheLessons(t *testing.T) {
	newUser(t, Options{}, 80, 24).sees(`pick a lesson`).keys("esc").choose("backoff").sees(`^Exponential backoff`, `▸default`)
}

func TestQuiz(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "missed-event"), Quiz: true}, 80, 24).misses("┏").misses("✗")
	u.keys("end").sees(`10.0000s of`, `How many Pods will edge end with\?`).misses("┏")
	u.enter("three").sees(`not a number`).keys("esc").sees(`^It is 1\.`, `never reached it`)
	u.keys("enter").enter("3").sees(`^Not 3: 1\.`).keys("enter").enter("3").sees(`^Right: 3\.`)
	u.keys("enter").enter("3").keys("enter").sees(`2 of 4 right`).keys("tab tab tab end").sees(`3m00.0000s of`, "┏")

	newUser(t, Options{Run: runOf(t, "double-create"), Quiz: true}, 80, 24).keys("end").sees(`cached have at its peak`).enter("8").sees(`^Right: 8`)
	newUser(t, Options{Run: runOf(t, "backoff"), Quiz: true}, 80, 24).keys("end").sees(`How long will default`).enter("11m").sees(`^Right: 10m56s`)
}

// Whatever is pressed, at whatever size, the screen fits and a stranger's
// control characters never reach it.
func TestAnyKeysAtAnySize(t *testing.T) {
	hostile := runOf(t, `{title: "\e[2J\e]0;x\a 日本語", name: "../\e", lesson: "# \e[31m\n\tx", duration: 1m, api: {watchDelay: 2s},
controllers: [{type: cached, name: "長い長い長い長い長い長い長い長い名前"}, edge, watchdog, open-loop, level],
timeline: [{at: 0s, set: {replicas: 30}, note: "\e[1m\x9b\r\n`+strings.Repeat("long ", 60)+`"}, {at: 9s, crashController: {for: forever}}]}`)
	database := runOf(t, `{duration: 2m, cluster: {name: a-rather-long-name, replicas: 7, storage: 1Gi}, signal: diskUsage, controllers: [operator, watchdog, edge, cached],
timeline: [{at: 1s, bulkImport: {size: 2Gi, rate: 50MB/s}}, {at: 5s, partition: {cut: primary, for: 1m}}, {at: 9s, partition: {cut: replica}}, {at: 20s, deletePod: }]}`)
	runs := []*record.Recording{hostile, database, runOf(t, unstable), runOf(t, autoscalers), runOf(t, scaledDatabase)}
	keys := strings.Fields("m m H y right right left down up r R d D v V end home tab f w o s t n ? esc esc enter pgdown pgup i c g / & u 1 x")
	rapid.Check(t, func(r *rapid.T) {
		u := newUser(t, Options{Run: runs[rapid.IntRange(0, len(runs)-1).Draw(r, "run")], Quiz: rapid.Bool().Draw(r, "quiz")}, 80, 24)
		for range 25 {
			size := tea.WindowSizeMsg{Width: rapid.IntRange(1, 220).Draw(r, "width"), Height: rapid.IntRange(1, 70).Draw(r, "height")}
			switch rapid.IntRange(0, 9).Draw(r, "what") {
			case 0:
				u.send(size)
			case 1:
				u.send(tea.MouseClickMsg{X: size.Width, Y: size.Height, Button: tea.MouseLeft})
			default:
				u.keys(rapid.SampledFrom(keys).Draw(r, "key"))
			}
			u.screenText()
		}
	})
}
