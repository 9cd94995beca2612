package tree

import (
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/charset"
	"github.com/loopsim/loopsim/sim/decl"
)

// Lines returns the text of a file, line by line, whatever its encoding and
// its line endings. No-break spaces in an indentation, which come of copying
// from a web page, become spaces.
func Lines(data []byte) []string {
	lines := strings.Split(charset.Decode(data), "\n")
	for i, line := range lines {
		if strings.Contains(line, "\u00a0") {
			rest := strings.TrimLeft(line, " -\u00a0")
			lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\u00a0", " ") + strings.Replace(rest, ":\u00a0", ": ", 1)
		}
	}
	return lines
}

// prepare returns the text for the parser. Tabs that indent are reported, and
// replaced so that the rest of the file can still be checked. A tab is left
// alone in a block of text, and is mere white space in JSON.
func prepare(lines []string) (string, []Error) {
	var errs []Error
	var b strings.Builder
	isJSON, started := false, false
	blockIndent := -1 // of the line that opened the block of text that we are in
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if strings.HasPrefix(line, "```") { // the fence of a block copied from Markdown
			content = ""
		}
		if content != "" && !started && content[0] != '#' && content != "---" {
			started, isJSON = true, content[0] == '{'
		}
		switch tab := strings.IndexByte(indent, '\t'); {
		case content == "":
			line = ""
		case blockIndent >= 0 && spaces > blockIndent:
		default:
			blockIndent = opensBlock(line)
			if tab >= 0 && !isJSON && content[0] != '#' {
				errs = append(errs, Error{Place{Line: i + 1, Column: tab + 1}, "this line is indented with a tab", "indent with spaces: YAML allows no tabs there"})
			}
			if isJSON {
				line = strings.ReplaceAll(line, "\t", " ")
			} else {
				line = strings.ReplaceAll(indent, "\t", "  ") + strings.TrimRight(content, " \t")
			}
		}
		b.WriteString(line)
		b.WriteByte('\n')
	}
	return b.String(), errs
}

// hideColons hides the colons of clock times from the parser, which would read the 17:30 in {a: [17:30]} as a
// mapping. Each colon becomes one other character, so that no column moves. restore puts the colons back.
func hideColons(text string) (hidden string, restore func(string) string) {
	const standIn = "\ufdd0" // which Unicode keeps for such uses
	if !strings.Contains(text, "[") || strings.Contains(text, standIn) {
		return text, func(s string) string { return s }
	}
	hidden = clockColon().ReplaceAllStringFunc(text, func(s string) string { return strings.ReplaceAll(s, ":", standIn) })
	return hidden, func(s string) string { return strings.ReplaceAll(s, standIn, ":") }
}

var clockColon = decl.Pattern(`\d(:\d\d)+`)

// opensBlock returns the column of a line's key if its value is a block of
// text (key: | or key: >), and otherwise -1.
func opensBlock(line string) int {
	code, _, _ := strings.Cut(line, " #")
	code = strings.TrimRight(code, " \t+-0123456789")
	if !strings.HasSuffix(code, " |") && !strings.HasSuffix(code, " >") {
		return -1
	}
	return len(line) - len(strings.TrimLeft(line, " -"))
}
