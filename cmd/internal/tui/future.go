package tui

import "github.com/loopsim/loopsim/sim/record"

// hidesFuture reports whether nothing after the cursor may be shown, because the presenter asked for that or a quiz
// has questions left.
func (m *model) hidesFuture() bool {
	return m.futureHidden && m.cursor.At < m.Duration || m.quiz.hides()
}

// visibleUntil returns the time up to which the run may be shown.
func (m *model) visibleUntil() record.Time { return pick(m.hidesFuture(), m.cursor.At, m.Duration) }

func (m *model) toggleFuture() {
	if m.quiz.hides() {
		m.notice = "The quiz hides the future until its last question."
		return
	}
	m.futureHidden = !m.futureHidden
	m.notice = pick(m.futureHidden, "The future is hidden. H shows it again.", "The whole run is shown.")
	m.relayout()
}
