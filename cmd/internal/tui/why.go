package tui

import (
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// whyNow explains the finding that is open at the cursor, and the log's last event.
func (m *model) whyNow() []diagnosis.Explanation {
	k, e := m.selected(), m.current()
	d := diagnosis.Of(m.Recording, k.Lane)
	open := d.ExplainOpen(min(m.cursor.At, k.End), record.ID(k.Position(m.cursor)))
	switch {
	case e == nil:
		return open
	case e.Type == record.Breach:
		return d.ExplainEvent(e)
	case e.At < m.cursor.At: // the log's last event is old, and its chain would push the trouble off the screen
		return append(open, d.ExplainEvent(e)...)
	default:
		return append(d.ExplainEvent(e), open...)
	}
}

func (m *model) showWhy() {
	k, answers := m.selected(), m.whyNow()
	if answers == nil {
		m.notice = "Nothing has happened yet."
		return
	}
	m.page("Why, in "+k.Name, func(width int) []term.Line {
		var lines []term.Line
		for _, x := range answers {
			lines = append(lines, term.Paragraph(term.Accent, x.Question, 0, width)...)
			margin := x.TimeWidth(m.Clock) + 2
			for _, link := range x.Links {
				text := term.Paragraph(term.Plain, link.Text, margin+2, width)
				text[0].Text = term.Right(m.Stamp(link.At), margin) + text[0].Text[margin:]
				lines = append(lines, text...)
			}
			lines = append(lines, term.Line{})
		}
		return lines
	})
}
