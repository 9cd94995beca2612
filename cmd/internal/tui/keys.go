package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/diagram"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// binding is a line of the help: a pair of keys that go forward and back, or
// a key alone.
type binding struct {
	forward, back key.Binding
	do            func(m *model, way direction) tea.Cmd
	// applies reports whether the keys apply to a run. If it is nil, they apply to every run.
	applies func(*runIndex) bool
}

func (b binding) only(applies func(*runIndex) bool) binding {
	b.applies = applies
	return b
}

func (m *model) offers(b binding) bool { return b.applies == nil || b.applies(m.runIndex) }

func hasObjects(t *runIndex) bool {
	return t.any(func(k *laneIndex) bool { return len(k.Versions) > 0 }) || t.displays(record.AsRows) || t.displays(record.AsMarks)
}

func hasSource(t *runIndex) bool {
	return t.any(func(k *laneIndex) bool { return len(k.Loop.Source) > 0 || k.Loop.Script != "" })
}

func hasSignals(t *runIndex) bool { return len(t.Charted()) > 1 }

type group struct {
	name     string
	bindings []binding
}

// bind makes a binding. forward and back are space-separated lists of keys.
func bind(shown, help, forward, back string, do func(*model, direction) tea.Cmd) binding {
	return binding{
		key.NewBinding(key.WithKeys(strings.Fields(forward)...), key.WithHelp(shown, help)),
		key.NewBinding(key.WithKeys(strings.Fields(back)...)), do, nil,
	}
}

func moveHandler(move func(*model, direction)) func(*model, direction) tea.Cmd {
	return func(m *model, way direction) tea.Cmd {
		m.playing = false
		move(m, way)
		return nil
	}
}

func actionHandler(act func(*model)) func(*model, direction) tea.Cmd {
	return moveHandler(func(m *model, _ direction) { act(m) })
}

func keyMap() []group {
	return []group{
		{"Move", []binding{
			bind("→ ←", "next, previous step; PageDown and PageUp too", "right pgdown l", "left pgup h", moveHandler((*model).step)),
			bind("↓ ↑", "by single event, in the selected lane", "down j", "up k", moveHandler((*model).stepEvent)),
			bind("r R", "by reconcile or decision, in the selected lane", "r", "R", moveHandler((*model).stepReconcile)),
			bind("d D", "by disturbance", "d", "D", moveHandler(func(m *model, way direction) { m.jump(m.scope().disturbances, way, "disturbance") })),
			bind("v V", "by violation, or other finding that affects the verdict", "v", "V", moveHandler(func(m *model, way direction) { m.jump(m.scope().verdictDrops, way, "violation") })),
			bind("End Home", "to the end, to the start", "end", "home", moveHandler(func(m *model, way direction) {
				m.goTo(pick(way == forward, replay.After(m.Duration), replay.Cursor{}))
			})),
			bind("g", "go to a time", "g", "", actionHandler((*model).askTime)),
			bind("Space", "play or pause", "space", "", (*model).togglePlay),
			bind("+ -", "faster, slower", "+ =", "- _", (*model).changeSpeed),
		}},
		{"Look", []binding{
			bind("Tab", "select the next lane; Shift-Tab, the previous", "tab", "shift+tab", moveHandler((*model).selectLane)),
			bind("f", "focus: show and step through that lane alone", "f", "", actionHandler(func(m *model) { m.focus = !m.focus; m.relayout() })),
			bind("m", "map: switch between the table and the cluster view", "m", "", func(m *model, _ direction) tea.Cmd { m.toggleCluster(); return nil }),
			bind("w", "why: the causes of the log's last event, and of any open finding", "w", "", (*model).showWhy),
			bind("o", "objects: their actual state, and the API server's and the cache's copies", "o", "", actionHandler((*model).pickObject)).only(hasObjects),
			bind("y Y", "chart the next, previous signal", "y", "Y", moveHandler((*model).chartSignal)).only(hasSignals),
			bind("H", "hide the future, or show it again", "H", "", actionHandler((*model).toggleFuture)),
			bind("s", "the source of the lane's controller", "s", "", actionHandler((*model).showSource)).only(hasSource),
			bind("t", "the lesson's text", "t", "", actionHandler((*model).showLesson)).only((*runIndex).HasScenario),
			bind("/", "search the log", "/", "", actionHandler((*model).askSearch)),
			bind("n N", "next, previous match", "n", "N", moveHandler((*model).search)),
			bind("&", "filter the log", "&", "", actionHandler((*model).askFilter)),
			bind("Esc", "clear the filter, and leave focus", "esc", "", actionHandler(func(m *model) { m.focus, m.log = false, logView{}; m.relayout() })),
		}},
		{"What if", []binding{
			bind("i", "inject an action just after the cursor", "i", "", actionHandler((*model).pickAction)),
			bind("c", "change an option of the lane or the scenario, and rerun", "c", "", actionHandler((*model).pickSetting)),
			bind("u", "undo", "u", "", actionHandler((*model).undo)),
			bind("S", "save the experiment as a scenario", "S ctrl+s", "", actionHandler((*model).askSave)),
			bind("e", "export the figure of this moment", "e", "", actionHandler((*model).askExport)),
		}},
		{"And", []binding{
			bind("L", "open another lesson", "L", "", actionHandler((*model).leaveLesson)),
			bind("?", "this help", "? f1", "", actionHandler((*model).showHelp)),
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
		"≠ marks what differs from the actual state.", "The chart: " + m.chart.Legend(),
	}
	if m.showsCluster {
		lines = append(lines, diagram.Legend...)
	} else if m.displays(record.AsMarks) {
		lines = append(lines, glyphLegend)
	}
	if m.decides() {
		lines = append(lines, "The terms and the wanted value are from the last decision. MAX and MIN mark", "a control output that is held at a limit.")
	}
	return lines
}
