package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// lessonRuns holds each lesson's run, which no viewer may change.
var lessonRuns sync.Map

// runOf runs a lesson or a scenario's text, or opens the recording of a trial.
func runOf(t testing.TB, scenario string, only ...string) *record.Recording {
	t.Helper()
	if scenario == trial {
		return lessontest.Trial(t)
	}
	name, data, ok := scenarios.Lesson(scenario)
	if !ok {
		return runText(t, "test", []byte(scenario), only)
	}
	key := fmt.Sprint(name, only)
	if _, done := lessonRuns.Load(key); !done {
		lessonRuns.Store(key, runText(t, name, data, only))
	}
	r, _ := lessonRuns.Load(key)
	return r.(*record.Recording)
}

func runText(t testing.TB, name string, data []byte, only []string) *record.Recording {
	t.Helper()
	s, err := spec.Parse(name+".yaml", data, spec.Options{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Full)
}

// eachLesson runs a test on every lesson, side by side.
func eachLesson(t *testing.T, test func(t *testing.T, lesson string)) {
	for _, lesson := range lessontest.Names() {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			test(t, lesson)
		})
	}
}

// user drives a model as a person would.
type user struct {
	testing.TB
	*model
}

func newUser(t testing.TB, o Options, width, height int) user {
	u := user{t, newModel(o)}
	u.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return u
}

func start(t testing.TB, scenario string) user {
	return newUser(t, Options{Run: runOf(t, scenario)}, 80, 24)
}

var namedKeys = map[string]tea.Key{
	"right": {Code: tea.KeyRight}, "left": {Code: tea.KeyLeft}, "up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown},
	"pgdown": {Code: tea.KeyPgDown}, "pgup": {Code: tea.KeyPgUp}, "home": {Code: tea.KeyHome}, "end": {Code: tea.KeyEnd},
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "space": {Code: tea.KeySpace, Text: " "},
}

func keyPress(name string) tea.KeyPressMsg {
	if k, ok := namedKeys[name]; ok {
		return tea.KeyPressMsg(k)
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// send delivers a message, and then those of the slow work that it starts.
func (u user) send(msg tea.Msg) {
	for _, cmd := u.Update(msg); cmd != nil && !u.playing; _, cmd = u.Update(msg) {
		msg = cmd()
	}
}

// keys presses keys, named with spaces between them.
func (u user) keys(names string) user {
	for name := range strings.FieldsSeq(names) {
		u.send(keyPress(name))
	}
	return u
}

// enter types a line at a prompt.
func (u user) enter(text string) user {
	for _, r := range text {
		u.send(keyPress(string(r)))
	}
	return u.keys("enter")
}

// choose takes the menu's item with a label.
func (u user) choose(label string) user {
	u.Helper()
	list, _ := u.dialog.(*menu)
	if filtered, ok := u.dialog.(*filterMenu); ok {
		list = &filtered.menu
	}
	if list != nil {
		if i := slices.IndexFunc(list.items, func(it item) bool { return it.label == label }); i >= list.chosen {
			return u.keys(strings.Repeat("down ", i-list.chosen)).sees("^▸ " + regexp.QuoteMeta(label) + " ").keys("enter")
		}
	}
	u.Fatalf("no item %q in:\n%s", label, u.screenText())
	return u
}

// unpainted returns a screen without its colours, and with any other escape left in.
func unpainted(screen string) string {
	var b strings.Builder
	for {
		text, code, found := strings.Cut(screen, "\x1b[")
		b.WriteString(text)
		if !found {
			return b.String()
		}
		rest := strings.TrimLeft(code, "0123456789")
		screen, found = strings.CutPrefix(rest, "m")
		if !found || rest == code {
			b.WriteString("\x1b[")
			screen = code
		}
	}
}

// screenText returns the screen without its colours, having checked that it fits the
// window and holds nothing else that a terminal would obey.
func (u user) screenText() string {
	u.Helper()
	lines := strings.Split(unpainted(u.View().Content), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
		if term.Width(line) > u.width || term.Clean(line) != line {
			u.Fatalf("this line does not fit %d columns, or is not plain text: %q", u.width, line)
		}
	}
	if len(lines) != u.height && !u.tooSmall() {
		u.Fatalf("%d lines in a window of %d:\n%s", len(lines), u.height, strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "\n") + "\n"
}

// sees checks that the screen matches each pattern.
func (u user) sees(patterns ...string) user {
	u.Helper()
	for _, pattern := range patterns {
		if screen := u.screenText(); !regexp.MustCompile("(?m)" + pattern).MatchString(screen) {
			u.Fatalf("no %q in:\n%s", pattern, screen)
		}
	}
	return u
}

func (u user) misses(text string) user {
	u.Helper()
	if screen := u.screenText(); strings.Contains(screen, text) {
		u.Fatalf("%q is in:\n%s", text, screen)
	}
	return u
}
