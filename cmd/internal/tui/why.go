package tui

import (
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

// whyOfALoop tells how a loop that answers "how much" came to stand as it does. A
// measurement or a decision has no story of its own: the timer woke it.
func (m *model) whyOfALoop() []why.Explanation {
	k, e := m.selected(), m.current()
	if e != nil && e.Type == record.Breach {
		return why.Event(m.Recording, k.Lane, e)
	}
	answers := why.SoFar(m.Recording, k.Lane, record.ID(k.Position(m.cursor)), min(m.cursor.At, k.End))
	if e != nil && (answers == nil || e.At == m.cursor.At && e.Type != record.Decide && e.Reason != record.FromGauge && e.Entry == 0) {
		answers = append(answers, why.Event(m.Recording, k.Lane, e)...)
	}
	return answers
}

// whyOfAnEvent explains the log's last event, and any gap.
func (m *model) whyOfAnEvent() []why.Explanation {
	k, e := m.selected(), m.current()
	var answers []why.Explanation
	if e != nil {
		answers = why.Event(m.Recording, k.Lane, e)
	}
	ofEvent := len(answers)
	for _, x := range why.Gap(m.Recording, k.Lane, record.ID(k.Position(m.cursor)), min(m.cursor.At, k.End)) {
		said := func(y why.Explanation) bool { return y.Question == x.Question || x.IsPartOf(y) }
		switch {
		case slices.ContainsFunc(answers, said):
		case k.Database != nil && e != nil && e.At < m.cursor.At:
			// The log's last event is then some old probe, whose chain would push the trouble off the screen.
			answers = slices.Insert(answers, len(answers)-ofEvent, x)
		default:
			answers = append(answers, x)
		}
	}
	return answers
}

func (m *model) showWhy() {
	k, answers := m.selected(), pick(regulates(m.Recording), m.whyOfALoop, m.whyOfAnEvent)()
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
