package term

import (
	"regexp"
	"strings"
)

// Line is a clean line of text in one style.
type Line struct {
	Style Style
	Text  string
}

var (
	itemMarker = regexp.MustCompile(`^([-*+]|\d{1,9}[.)]) +`)
	// ruled is a rule, or the line under a table's head.
	ruled = regexp.MustCompile(`^([-|: ]*-[-|: ]*|[=*_]{3,})$`)
)

// Markdown lays a text out within a width. Paragraphs, list items and quotations
// are reflowed, headings are bold, and code and tables stay as they were written.
func Markdown(text string, width int) []Line {
	const codeIndent = 4
	f := flow{width: width}
	source := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	fence, table := "", false
	for i, written := range source {
		line := strings.TrimRight(Clean(written), " ")
		body := strings.TrimLeft(line, " ")
		indent, marker := len(line)-len(body), itemMarker.FindString(body)
		table = strings.Contains(body, "|") && (table || body[0] == '|' || i+1 < len(source) && strings.Contains(source[i+1], "|") && ruled.MatchString(source[i+1]))
		switch heading := strings.TrimLeft(line, "#"); {
		case fence != "" && strings.HasPrefix(body, fence):
			fence = ""
		case fence != "":
			f.add(Line{Plain, Spaces(codeIndent) + line})
		case strings.HasPrefix(body, "```") || strings.HasPrefix(body, "~~~"):
			f.add()
			fence = body[:3]
		case heading != line && strings.HasPrefix(heading, " "):
			f.add(Paragraph(Bold, heading, 0, width)...)
			f.margin = 0
		case body == "" || body == ">" || table || ruled.MatchString(body) || f.words == nil && indent >= f.margin+codeIndent:
			f.add(Line{Plain, line})
		case marker != "" && f.yieldsTo(marker, indent):
			f.margin = indent + len(marker)
			f.begin(line[:f.margin], Spaces(f.margin), body[len(marker):])
		case strings.HasPrefix(body, "> "):
			if lead := line[:indent+2]; f.words != nil && f.hanging == lead {
				f.words = append(f.words, body[2:])
			} else {
				f.begin(lead, lead, body[2:])
			}
		case f.words == nil:
			f.margin = min(f.margin, indent)
			f.begin(Spaces(indent), Spaces(indent), body)
		default:
			f.words = append(f.words, body)
		}
		if n := len(f.words); n > 0 && (strings.HasSuffix(written, "  ") || strings.HasSuffix(written, `\`)) { // a hard break
			f.words[n-1] = strings.TrimSuffix(f.words[n-1], `\`)
			f.add()
		}
	}
	f.add()
	return f.lines
}

// flow gathers the lines of a paragraph, and wraps them together when it ends.
type flow struct {
	width int
	lines []Line
	// words are the open paragraph's. Its first line begins with lead, and the others with hanging.
	words         []string
	lead, hanging string
	// margin is where the text of the last list item began, or zero outside a list.
	margin int
}

// yieldsTo reports whether a marker begins an item. A number other than 1 in the
// middle of a paragraph is only the end of a sentence.
func (f *flow) yieldsTo(marker string, indent int) bool {
	number := strings.TrimRight(marker, "-*+.) ")
	return f.words == nil || number == "" || number == "1" || indent < f.margin
}

func (f *flow) begin(lead, hanging, words string) {
	f.add()
	if len(lead) > f.width/2 { // it would leave no room for the words
		lead, hanging, words = "", "", lead+words
	}
	f.lead, f.hanging, f.words = lead, hanging, []string{words}
}

// add ends the open paragraph, and puts some lines after it.
func (f *flow) add(lines ...Line) {
	if f.words != nil {
		for _, part := range Wrap(strings.Join(f.words, " "), f.width-len(f.lead)) {
			f.lines, f.lead = append(f.lines, Line{Plain, f.lead + part}), f.hanging
		}
	}
	f.lines, f.words = append(f.lines, lines...), nil
}

// Paragraph returns any text as indented lines within a width.
func Paragraph(style Style, text string, indent, width int) []Line {
	var lines []Line
	for _, part := range Wrap(text, width-indent) {
		lines = append(lines, Line{style, Spaces(indent) + part})
	}
	return lines
}
