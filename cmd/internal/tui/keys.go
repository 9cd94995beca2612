package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// binding is a line of the help: a pair of keys that go forward and back, or
// a key alone.
type binding struct {
	forward, back key.Binding
	do            func(m *model, way direction) tea.Cmd
	// suits says whether a run has anything for the keys to show. If nil, all have.
	suits func(*take) bool
}

func (b binding) only(suits func(*take) bool) binding {
	b.suits = suits
	return b
}

func (m *model) offers(b binding) bool { return b.suits == nil || b.suits(m.take) }

func hasObjects(t *take) bool {
	return t.any(func(k *track) bool { return len(k.Versions) > 0 }) || t.displays(record.AsRows) || t.displays(record.AsMarks)
}

func hasSource(t *take) bool {
	return t.any(func(k *track) bool { return len(k.Loop.Source) > 0 || k.Loop.Script != "" })
}

func hasSignals(t *take) bool { return len(t.Charted()) > 1 }

type group struct {
	name     string
	bindings []binding
}

// bind makes a binding. The keys of each way have spaces between them.
func bind(shown, help, forward, back string, do func(*model, direction) tea.Cmd) binding {
	return binding{
		key.NewBinding(key.WithKeys(strings.Fields(forward)...), key.WithHelp(shown, help)),
		key.NewBinding(key.WithKeys(strings.Fields(back)...)), do, nil,
	}
}

func going(move func(*model, direction)) func(*model, direction) tea.Cmd {
	return func(m *model, way direction) tea.Cmd {
		m.playing = false
		move(m, way)
		return nil
	}
}

func doing(act func(*model)) func(*model, direction) tea.Cmd {
	return going(func(m *model, _ direction) { act(m) })
}

func keyMap() []group {
	return []group{
		{"Move", []binding{
			bind("→ ←", "next, previous step; PageDown and PageUp too", "right pgdown l", "left pgup h", going((*model).step)),
			bind("↓ ↑", "by single event, in the selected lane", "down j", "up k", going((*model).stepEvent)),
			bind("r R", "by reconcile or decision, in the selected lane", "r", "R", going((*model).stepPass)),
			bind("d D", "by disturbance", "d", "D", going(func(m *model, way direction) { m.jump(m.scope().disturbances, way, "disturbance") })),
			bind("v V", "by violation, or other finding that counts against a verdict", "v", "V", going(func(m *model, way direction) { m.jump(m.scope().setbacks, way, "violation") })),
			bind("End Home", "to the end, to the start", "end", "home", going(func(m *model, way direction) {
				m.goTo(pick(way == forward, replay.After(m.Duration), replay.Cursor{}))
			})),
			bind("g", "go to a time", "g", "", doing((*model).askTime)),
			bind("Space", "play or pause", "space", "", (*model).togglePlay),
			bind("+ -", "faster, slower", "+ =", "- _", (*model).changeSpeed),
		}},
		{"Look", []binding{
			bind("Tab", "select the next lane; Shift-Tab, the previous", "tab", "shift+tab", going((*model).selectLane)),
			bind("f", "focus: show and step through that lane alone", "f", "", doing(func(m *model) { m.focus = !m.focus; m.arrange() })),
			bind("w", "why: the causes of the log's last event, and of any open finding", "w", "", (*model).showWhy),
			bind("o", "objects: as they are, and as the API server and the cache have them", "o", "", doing((*model).pickObject)).only(hasObjects),
			bind("y Y", "chart the next, previous signal", "y", "Y", going((*model).chartSignal)).only(hasSignals),
			bind("s", "the source of the lane's controller", "s", "", doing((*model).showSource)).only(hasSource),
			bind("t", "the lesson's text", "t", "", doing((*model).showLesson)).only((*take).HasScenario),
			bind("/", "search the log", "/", "", doing((*model).askSearch)),
			bind("n N", "next, previous match", "n", "N", going((*model).search)),
			bind("&", "filter the log", "&", "", doing((*model).askFilter)),
			bind("Esc", "clear the filter, and leave focus", "esc", "", doing(func(m *model) { m.focus, m.log = false, logView{}; m.arrange() })),
		}},
		{"What if", []binding{
			bind("i", "inject an action just after the cursor", "i", "", doing((*model).pickAction)),
			bind("c", "change a lane's option or the world's, and run from zero", "c", "", doing((*model).pickSetting)),
			bind("u", "undo", "u", "", doing((*model).undo)),
			bind("S", "save the experiment as a scenario", "S ctrl+s", "", doing((*model).askSave)),
			bind("e", "export the figure of this moment", "e", "", doing((*model).askExport)),
		}},
		{"And", []binding{
			bind("L", "open another lesson", "L", "", doing((*model).leaveLesson)),
			bind("?", "this help", "? f1", "", doing((*model).showHelp)),
			bind("q", "quit", "q", "", func(*model, direction) tea.Cmd { return tea.Quit }),
		}},
	}
}

func (m *model) command(msg tea.KeyPressMsg) tea.Cmd {
	for _, g := range keyMap() {
		for _, b := range g.bindings {
			switch {
			case !m.offers(b):
			case key.Matches(msg, b.forward):
				return b.do(m, forward)
			case key.Matches(msg, b.back):
				return b.do(m, back)
			}
		}
	}
	return nil
}

func (m *model) showHelp() {
	var lines []term.Line
	for _, g := range keyMap() {
		lines = append(lines, term.Line{Style: term.Bold, Text: g.name})
		for _, b := range g.bindings {
			if m.offers(b) {
				lines = append(lines, term.Line{Text: "  " + term.Left(b.forward.Help().Key, 10) + b.forward.Help().Desc})
			}
		}
	}
	for _, text := range m.legend() {
		lines = append(lines, term.Line{Text: text})
	}
	m.page("Keys", func(int) []term.Line { return lines })
}

// legend explains the mouse, and the marks that this run's screen has.
func (m *model) legend() []string {
	lines := []string{
		"", "The mouse: click or drag on the chart to go to a time, click a lane to select",
		"it, or a line of the log to go there. The wheel steps.", "",
		"Beside a lane's name, ✓ is ok, ! degraded and ✗ failed. On the time bar, ▲ is a",
		"disturbance, ! and ✗ are findings, and » means that the run goes on.",
		"≠ marks what differs from the truth.", "The chart: " + m.chart.Legend(),
	}
	if m.displays(record.AsMarks) {
		lines = append(lines, glyphLegend)
	}
	if m.decides() {
		lines = append(lines, "The terms and what it wants are those of the last decision. MAX and MIN mark", "a control that a limit holds short of what was wanted.")
	}
	return lines
}
