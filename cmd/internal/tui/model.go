package tui

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// Options say what the stepper opens on.
type Options struct {
	// Run is the run to step through, or nil for the list of lessons.
	Run  *record.Recording
	Quiz bool
	// HideFuture starts with nothing shown of what comes after the cursor.
	HideFuture bool
}

// Run runs the stepper until the user quits. However it ends, the terminal is
// put back as it was.
func Run(o Options) error {
	_, err := tea.NewProgram(newModel(o)).Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

// model is the whole state of the stepper.
type model struct {
	width, height int

	// take is the run on screen, and earlier holds the runs that undo goes back to.
	*runIndex
	earlier []*runIndex
	cursor  replay.Cursor
	// lane is the selected lane, which focus shows alone; scroll is the first on screen.
	lane, scroll int
	focus        bool
	// showsCluster puts the cluster view in place of the table.
	showsCluster bool
	chart        *laneCharts
	// signal is the charted signal, or "" for the scenario's output.
	signal string
	log    logView

	player
	// quiz is nil unless predictions are asked for.
	quiz        *quiz
	quizEnabled bool
	// futureHidden is the presenter's choice. A quiz hides the future whatever it says.
	futureHidden bool
	// dialog, if set, receives the keys.
	dialog dialog
	// notice is a message about the last key press. The next key press clears it.
	notice string
	// pendingRerun is the number of the rerun in progress, or 0.
	pendingRerun, reruns int
}

// dialog is a pager, menu or prompt, which receives the keys while it is open.
type dialog interface {
	press(*model, tea.KeyPressMsg) tea.Cmd
	// draw paints over the screen's lines, as much as it needs.
	draw(m *model, screen []string) []string
}

// Optional interfaces of a dialog.
type (
	scroller  interface{ scrollBy(m *model, lines int) }
	clicker   interface{ click(m *model, y int) tea.Cmd }
	textInput interface{ insert(text string) }
)

func newModel(o Options) *model {
	m := &model{quizEnabled: o.Quiz, futureHidden: o.HideFuture, player: player{speed: normalSpeed}}
	if o.Run == nil {
		m.pickLesson()
	} else {
		m.open(newRunIndex(o.Run))
	}
	return m
}

// open shows a new run, with the cursor at its start.
func (m *model) open(t *runIndex) {
	m.earlier, m.cursor, m.lane, m.scroll, m.focus, m.log = nil, replay.Cursor{}, 0, 0, false, logView{}
	m.signal = ""
	m.show(t)
}

// show switches to another run of the same scenario, and keeps the cursor.
func (m *model) show(t *runIndex) {
	m.runIndex = t
	m.lane = min(m.lane, len(t.lanes)-1)
	if m.cursor.At > t.Duration {
		m.cursor = replay.After(t.Duration)
	}
	if m.quizEnabled {
		m.quiz = newQuiz(t.Recording, m.cursor)
		if m.quiz.none {
			m.notice = "This run has nothing to predict, so the quiz has no questions."
		}
	}
	m.log.refilter(m.runIndex)
	m.relayout()
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.relayout()
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		if t, ok := m.dialog.(textInput); ok {
			t.insert(msg.Content)
		}
	case tea.MouseMsg:
		cmd = m.mouse(msg)
	case tickMsg:
		cmd = m.tick(msg)
	case rerunMsg:
		m.rerunDone(msg)
	case whatIfMsg:
		msg.take.whatIfs = msg.results
	case writtenMsg:
		m.written(msg)
	}
	if m.runIndex != nil {
		m.chart.reveal(m)
	}
	return m, cmd
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	_, typing := m.dialog.(textInput)
	m.notice = ""
	switch {
	case msg.String() == "ctrl+c" || msg.String() == "q" && (!typing || m.tooSmall()):
		return tea.Quit
	case m.tooSmall():
		return nil
	case m.dialog != nil:
		return m.dialog.press(m, msg)
	}
	return m.command(msg)
}

func (m *model) selected() *laneIndex { return m.lanes[m.lane] }
