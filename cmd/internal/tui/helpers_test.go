package tui

import (
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// runOf runs a lesson, or a scenario's text.
func runOf(t testing.TB, scenario string, only ...string) *record.Recording {
	t.Helper()
	name, data, ok := scenarios.Lesson(scenario)
	if !ok {
		name, data = "test", []byte(scenario)
	}
	s, err := spec.Parse(name+".yaml", data, spec.Options{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Full)
}

// user drives a model as a person would.
type user struct {
	testing.TB
	*model
}

func sit(t testing.TB, o Options, width, height int) user {
	u := user{t, newModel(o)}
	u.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return u
}

func start(t testing.TB, scenario string) user {
	return sit(t, Options{Run: runOf(t, scenario)}, 80, 24)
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
	for range 50 {
		if strings.Contains(u.look(), "▸ "+label+" ") {
			return u.keys("enter")
		}
		u.keys("down")
	}
	u.Fatalf("no item %q in:\n%s", label, u.look())
	return u
}

var styles = regexp.MustCompile("\x1b\\[[0-9]+m")

// look returns the screen without its colours, having checked that it fits the
// window and holds nothing else that a terminal would obey.
func (u user) look() string {
	u.Helper()
	lines := strings.Split(styles.ReplaceAllString(u.View().Content, ""), "\n")
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " "); term.Width(line) > u.width || term.Clean(line) != line {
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
		if screen := u.look(); !regexp.MustCompile("(?m)" + pattern).MatchString(screen) {
			u.Fatalf("no %q in:\n%s", pattern, screen)
		}
	}
	return u
}

func (u user) misses(text string) user {
	u.Helper()
	if screen := u.look(); strings.Contains(screen, text) {
		u.Fatalf("%q is in:\n%s", text, screen)
	}
	return u
}
