package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/sim/record/replay"
)

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	_, isClick := msg.(tea.MouseClickMsg)
	_, isDrag := msg.(tea.MouseMotionMsg)
	switch {
	case m.tooSmall():
	case at.Button == tea.MouseWheelDown || at.Button == tea.MouseWheelUp:
		m.wheel(pick(at.Button == tea.MouseWheelDown, forward, back))
	case at.Button != tea.MouseLeft || !isClick && !isDrag:
	case m.dialog != nil:
		if c, ok := m.dialog.(clicker); ok && isClick {
			return c.click(m, at.Y)
		}
	default:
		m.notice = ""
		m.point(at.X, at.Y, isClick)
	}
	return nil
}

func (m *model) wheel(way direction) {
	if s, ok := m.dialog.(scroller); ok {
		s.scrollBy(m, int(way))
	} else if m.dialog == nil {
		m.notice, m.playing = "", false
		m.step(way)
	}
}

func (m *model) point(x, y int, isClick bool) {
	l := m.layout()
	switch {
	case y >= l.chartTop && y < l.noteTop:
		from, to := m.chart.Span(min(max(x-chartLeft, 0), m.chart.Columns-1))
		// A column covers a range of time, so a click goes to the last step in that range, if there is one.
		steps := m.scope().steps
		if i, _ := slices.BinarySearch(steps, to+1); i > 0 {
			from = max(from, steps[i-1])
		}
		m.playing = false
		m.goTo(replay.After(min(from, m.Duration)))
	case !isClick:
	case y > 0 && y < l.chartTop && m.showsCluster:
		m.lane = m.scroll + min(x/l.laneWidth, l.lanes-1)
	case y > 0 && y < l.chartTop && x >= gutter && !m.focus:
		m.lane = min(m.scroll+min((x-gutter)/l.laneWidth, l.lanes-1), len(m.lanes)-1)
	case y > l.logTop && y < m.height-1:
		lines, done := m.log.lines(m.runIndex, m.lane), m.linesDone()
		if i := max(done-l.logRows, 0) + y - l.logTop - 1; i < done {
			m.cursor, m.playing = m.selected().Cursor(m.selected().Event(lines[i])), false
		}
	}
}
