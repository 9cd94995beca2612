package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// rerunMsg delivers a finished rerun, with the number that it was started with.
type rerunMsg struct {
	number int
	take   *runIndex
	// fresh is true if the run is of a different scenario.
	fresh bool
}

// rerun runs a scenario off the main loop, so the keys go on working. The trial is nil for another lesson.
func (m *model) rerun(s *spec.Scenario, trial *experiment.Trial) tea.Cmd {
	m.reruns++
	m.pendingRerun = m.reruns
	number := m.reruns
	return func() tea.Msg {
		t := newRunIndex(lab.Run(s, record.Full))
		t.trial = trial
		return rerunMsg{number, t, trial == nil}
	}
}

func (m *model) rerunDone(msg rerunMsg) {
	if msg.number != m.pendingRerun { // the rerun was undone, or a newer one has started
		return
	}
	m.pendingRerun = 0
	if msg.fresh {
		m.dialog = nil
		m.open(msg.take)
		return
	}
	m.earlier = append(m.earlier, m.runIndex)
	m.show(msg.take)
	m.notice = msg.take.lastChange() + " u undoes it."
}

// currentTrial returns the scenario of the run on show, with the changes that the user has made.
func (t *runIndex) currentTrial() (*experiment.Trial, error) {
	if t.trial != nil {
		return t.trial, nil
	}
	base, err := experiment.Of(t.Recording)
	if err != nil {
		return nil, err
	}
	return base.Apply(nil)
}

// lastChange describes how a rerun differs from the run before it.
func (t *runIndex) lastChange() string { return t.trial.Describe(len(t.trial.Experiment) - 1) }

// revise starts a run of the scenario with one more change.
func (m *model) revise(change experiment.Change) (tea.Cmd, error) {
	current, err := m.currentTrial()
	if err != nil {
		return nil, err
	}
	next, err := current.Base.Apply(current.Experiment.With(change))
	if err != nil {
		return nil, err
	}
	return m.rerun(next.Scenario, next), nil
}

// busy reports whether a what-if is still running, and sets a notice if so. A second what-if must wait, because it
// would build on the first.
func (m *model) busy() bool {
	if m.pendingRerun != 0 {
		m.notice = "The last change is still running. u cancels it."
	}
	return m.pendingRerun != 0
}

func (m *model) undo() {
	switch last := len(m.earlier) - 1; {
	case m.pendingRerun != 0:
		m.pendingRerun, m.notice = 0, "Cancelled."
	case last < 0:
		m.notice = "There is nothing to undo."
	default:
		m.notice = "Undone: " + m.lastChange()
		t := m.earlier[last]
		m.earlier = m.earlier[:last]
		m.show(t)
	}
}

func (m *model) pickAction() {
	if m.refuseTestRecording("inject a fault") || m.busy() {
		return
	}
	at, err := experiment.JustAfter(m.Recording, m.cursor.At)
	if err != nil {
		m.notice = "The run is over: go back to inject something."
		return
	}
	actions, err := experiment.Actions(m.Recording, m.cursor.At)
	if err != nil {
		m.notice = formatInputError(err)
		return
	}
	var items []item
	for _, t := range actions {
		items = append(items, item{label: t.Name, detail: t.Doc, about: t.Doc, style: term.Dim, choose: func() tea.Cmd {
			m.askAction(t, at)
			return nil
		}})
	}
	m.dialog = newFilterMenu("Inject at "+m.Tick(at)+", in every lane", items)
}

func (m *model) askAction(action experiment.Action, at record.Time) {
	m.ask(action.Name+" at "+m.Tick(at), action.Example, "Enter runs it. It takes "+strings.Join(action.Keys, ", ")+".", func(text string) (tea.Cmd, error) {
		return m.revise(action.Typed(text, at))
	})
}

func (m *model) pickSetting() {
	if m.refuseTestRecording("change an option") || m.busy() {
		return
	}
	settings, err := spec.Settings(m.Recording, m.selected().Lane)
	if err != nil {
		m.notice = formatInputError(err)
		return
	}
	u := &menu{title: "Change an option of " + m.selected().Name + ", or of the scenario"}
	for _, s := range settings {
		u.items = append(u.items, item{label: s.Path, detail: cmp.Or(s.Value, "-"), about: s.Topic.Doc, choose: func() tea.Cmd {
			m.ask(s.Path, s.Value, s.Topic.Facts(), func(text string) (tea.Cmd, error) {
				if m.cursor != (replay.Cursor{}) { // the events of this instant may be other ones
					m.cursor = replay.After(m.cursor.At)
				}
				return m.revise(experiment.Change{Set: s.Path + "=" + text})
			})
			return nil
		}})
	}
	m.dialog = u
}

// leaveLesson offers the list of lessons. If the user has made changes, it first asks for confirmation.
func (m *model) leaveLesson() {
	if len(m.earlier) == 0 {
		m.pickLesson()
		return
	}
	m.askYesNo("Opening another lesson discards your changes; S saves them. Continue?", "y open|n stay", "", func() tea.Cmd {
		m.pickLesson()
		return nil
	})
}

func (m *model) pickLesson() {
	u := &menu{title: "loopsim: pick a lesson"}
	for i, l := range scenarios.List() {
		if m.runIndex != nil && l.Name == m.Name {
			u.chosen = i
		}
		u.items = append(u.items, item{label: l.Name, detail: l.Title, about: "Chapter: " + l.Chapter, choose: func() tea.Cmd {
			s, _ := scenarios.Parse(l.Name) // it is compiled in, and tested
			return m.rerun(s, nil)
		}})
	}
	m.dialog = u
}

// refuseTestRecording reports whether the run is a recording of a Go test, which cannot be rerun. If so, it shows a page
// that explains this.
func (m *model) refuseTestRecording(verb string) bool {
	if m.HasScenario() {
		return false
	}
	m.page("This needs the test", func(width int) []term.Line {
		lines := term.Paragraph(term.Plain, "This is a recording of a Go test. Only the test has the reconciler, so the stepper cannot "+verb+
			". Change the Faults or the Steps of its Scenario, or the file that it replays.", 0, width)
		words, command, _ := strings.Cut(m.HowToReplay(), "\n")
		lines = append(append(lines, term.Line{}), term.Paragraph(term.Plain, words, 0, width)...)
		for command = strings.TrimSpace(term.Clean(command)); command != ""; {
			var head string
			head, command = term.Cut(command, width-1)
			if command != "" { // continue the line as a shell does
				head += `\`
			}
			lines = append(lines, term.Line{Style: term.Accent, Text: head})
		}
		return lines
	})
	return true
}
