package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

func (m *model) showLesson() {
	if m.quiz.hides() {
		m.notice = "The text has the answers: finish the quiz first."
		return
	}
	m.page(cmp.Or(m.Title, m.Name), func(width int) []term.Line {
		return term.Markdown(cmp.Or(m.Lesson, "This scenario has no lesson text."), width)
	})
}

func (m *model) showSource() {
	k := m.selected()
	var lines []term.Line
	for _, name := range k.Loop.Source {
		// What comes before the first comment is only the imports.
		_, code, found := strings.Cut(controllers.Source(name), "\n// ")
		if !found {
			continue
		}
		lines = append(lines, term.Line{Style: term.Accent, Text: "controllers/" + name}, term.Line{})
		for line := range strings.SplitSeq("// "+code, "\n") {
			comment := strings.HasPrefix(strings.TrimSpace(line), "//")
			lines = append(lines, term.Line{Style: pick(comment, term.Dim, term.Plain), Text: strings.ReplaceAll(line, "\t", "  ")})
		}
	}
	if k.Loop.Script != "" {
		lines = append(lines, term.Line{Style: term.Accent, Text: term.Clean(k.Loop.ScriptFile)}, term.Line{})
		for i, line := range strings.Split(strings.TrimRight(k.Loop.Script, "\n"), "\n") {
			style := pick(strings.HasPrefix(strings.TrimSpace(line), "#"), term.Dim, term.Plain)
			if k.ScriptFailure != nil && k.ScriptFailure.Innermost().File == k.Loop.ScriptFile && k.ScriptFailure.Innermost().Line == i+1 {
				style = term.Bad
			}
			lines = append(lines, term.Line{Style: style, Text: fmt.Sprintf("%3d  %s", i+1, term.Clean(strings.ReplaceAll(line, "\t", "    ")))})
		}
	}
	if lines == nil {
		m.notice = "The source of " + k.Name + " is not in this loopsim."
		return
	}
	m.page("The source of "+k.Name, func(width int) []term.Line { return fold(lines, width) })
}

// fold breaks the lines that are too long for a width, indenting what is left.
func fold(lines []term.Line, width int) []term.Line {
	var folded []term.Line
	for _, line := range lines {
		for term.Width(line.Text) > width {
			head, _ := term.Cut(line.Text, width)
			if space := strings.LastIndexByte(head, ' '); space > width/2 {
				head = head[:space]
			}
			folded = append(folded, term.Line{Style: line.Style, Text: head})
			line.Text = "      " + line.Text[len(head):]
		}
		folded = append(folded, line)
	}
	return folded
}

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
