package tree

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/charset"
	"github.com/loopsim/loopsim/scenarios/internal/pattern"
)

// Lines returns the text of a file, line by line, whatever its encoding and
// its line endings. Copying from a web page brings in no-break and zero-width spaces. They are kept only between two
// words, where they are part of the text.
func Lines(data []byte) []string {
	text := charset.Decode(data)
	if strings.ContainsAny(text, "\u00a0\u200b") {
		text = strayWebSpaces().ReplaceAllStringFunc(text, strings.NewReplacer("\u00a0", " ", "\u200b", "").Replace)
	}
	return strings.Split(text, "\n")
}

var strayWebSpaces = pattern.Lazy(`(?m)(?:^|[ :,{\[#-])[ \x{a0}\x{200b}-]*[\x{a0}\x{200b}]|[\x{a0}\x{200b}]+(?:$|[ }\]#])`)

// prepare returns the text for the parser. Tabs that indent are reported, and
// replaced so that the rest of the file can still be checked. A tab is left
// alone in a block of text, and is mere white space in JSON.
func prepare(lines []string) (string, []Error) {
	var tabs []Place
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
				tabs = append(tabs, Place{Line: i + 1, Column: tab + 1})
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
	if tabs == nil {
		return b.String(), nil
	}
	what := "this line is indented with a tab"
	if len(tabs) > 1 {
		what = fmt.Sprintf("%d lines are indented with tabs, from this one to line %d", len(tabs), tabs[len(tabs)-1].Line)
	}
	return b.String(), []Error{{tabs[0], what, "indent with spaces: YAML allows no tabs there"}}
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

var clockColon = pattern.Lazy(`\d(:\d\d)+`)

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
