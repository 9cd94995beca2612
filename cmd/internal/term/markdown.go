package term

import "strings"

// Line is a clean line of text in one style.
type Line struct {
	Style Style
	Text  string
}

// Markdown lays a text out as it was written, which reads well enough, with its
// headings in bold and any long line wrapped.
func Markdown(text string, width int) []Line {
	var lines []Line
	fenced := false
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		line = strings.TrimRight(Clean(line), " ")
		body := strings.TrimLeft(line, " ")
		switch heading := strings.TrimLeft(line, "#"); {
		case strings.HasPrefix(body, "```"):
			fenced = !fenced
		case fenced:
			lines = append(lines, Line{Plain, "    " + line})
		case heading != line && strings.HasPrefix(heading, " "):
			lines = append(lines, Paragraph(Bold, heading, 0, width)...)
		case Width(line) <= width:
			lines = append(lines, Line{Plain, line})
		default:
			lines = append(lines, Paragraph(Plain, body, min(len(line)-len(body), width/2), width)...)
		}
	}
	return lines
}

// Paragraph returns any text as indented lines within a width.
func Paragraph(style Style, text string, indent, width int) []Line {
	var lines []Line
	for _, part := range Wrap(text, width-indent) {
		lines = append(lines, Line{style, Spaces(indent) + part})
	}
	return lines
}
