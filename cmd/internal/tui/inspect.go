package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/controllers"
)

func (m *model) showLesson() {
	if m.quiz.hides() {
		m.notice = "The text contains the answers: finish the quiz first."
		return
	}
	if m.hidesFuture() {
		m.notice = "The text reveals the outcome: go to the end, or press H to show the future."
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
