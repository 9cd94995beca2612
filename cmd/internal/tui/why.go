package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// whatIfMsg delivers the reruns that test a run's explanations, by lane.
type whatIfMsg struct {
	take    *runIndex
	results [][]lab.WhatIf
}

// whyNow explains the lane once it is over. Before that, it explains the finding that is open at
// the cursor, and the log's last event.
func (m *model) whyNow() []diagnosis.Explanation {
	k, e := m.selected(), m.current()
	d, done := k.diagnosis, k.Position(m.cursor)
	if k.isOver(m.cursor.At, done) && len(d.Findings) > 0 {
		return d.Explain()
	}
	open := d.ExplainOpen(min(m.cursor.At, k.End), record.ID(done))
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

// showWhy opens the explanation at once. The reruns that test it are added when they are done, if
// the finding that they are about has begun.
func (m *model) showWhy(direction) tea.Cmd {
	m.playing = false
	t, lane, k, answers := m.runIndex, m.lane, m.selected(), m.whyNow()
	if len(answers) == 0 {
		m.notice = "Nothing has happened yet."
		return nil
	}
	over, worst := k.isOver(m.cursor.At, k.Position(m.cursor)), k.diagnosis.Worst()
	tested := worst != nil && worst.From <= m.cursor.At && !m.hidesFuture()
	m.page("Why, in "+k.Name, func(width int) []term.Line {
		var lines []term.Line
		if over {
			lines = append(term.Paragraph(report.VerdictStyle(k.Summary.Verdict), k.summaryLine(), 0, width), term.Line{})
		}
		lines = append(lines, explanationLines(t.Clock, answers, width)...)
		if tested && t.whatIfs != nil {
			lines = append(lines, whatIfLines(t.whatIfs[lane], width)...)
		}
		return lines
	})
	if !tested || t.whatIfsStarted {
		return nil
	}
	t.whatIfsStarted = true
	return func() tea.Msg { return whatIfMsg{t, lab.WhatIfs(t.Recording)} }
}

// summaryLine is the lane's summary, after its mark.
func (k *laneIndex) summaryLine() string {
	return k.Summary.Verdict.Mark() + " " + k.Name + ": " + k.Summary.String() + "."
}

func explanationLines(clock record.Clock, answers []diagnosis.Explanation, width int) (lines []term.Line) {
	for _, x := range answers {
		lines = append(lines, term.Paragraph(term.Accent, x.Question, 0, width)...)
		margin := x.TimeWidth(clock) + 2
		for _, link := range x.Links {
			lines = append(lines, hanging(term.Plain, term.Right(clock.Stamp(link.At), margin), link.Text, width)...)
		}
		lines = append(lines, term.Line{})
	}
	return lines
}

func whatIfLines(results []lab.WhatIf, width int) []term.Line {
	if len(results) == 0 {
		return nil
	}
	lines := term.Paragraph(term.Accent, lab.WhatIfHeading, 0, width)
	for _, w := range results {
		lines = append(lines, hanging(report.VerdictStyle(w.Verdict), "  "+w.Verdict.Mark(), w.Sentence(), width)...)
	}
	return lines
}

// hanging wraps a text beside a label.
func hanging(style term.Style, label, text string, width int) []term.Line {
	margin := term.Width(label)
	lines := term.Paragraph(style, text, margin+2, width)
	lines[0].Text = label + lines[0].Text[margin:]
	return lines
}
