package tree

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// The limits on a file. The parser's cost grows faster than any of them.
const (
	MaxBytes   = 1 << 20
	maxNesting = 64
	maxNodes   = 500_000 // once aliases are expanded
)

// Lines returns the text of a file, line by line, whatever its encoding and
// its line endings. No-break spaces in an indentation, which come of copying
// from a web page, become spaces.
func Lines(data []byte) []string {
	if enc := detect(data); enc != nil {
		if decoded, err := enc.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	text := strings.TrimRight(strings.TrimLeft(string(data), "\ufeff"), "\x00\x1a")
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.Contains(line, "\u00a0") {
			rest := strings.TrimLeft(line, " -\u00a0")
			lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\u00a0", " ") + strings.Replace(rest, ":\u00a0", ": ", 1)
		}
	}
	return lines
}

// detect returns the encoding of data, or nil for UTF-8. Without a byte order
// mark, UTF-16 shows in the zero half of its first character.
func detect(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		return charmap.Windows1252
	}
	return nil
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

func tooDeep(at Place) Error {
	return Error{at, fmt.Sprintf("this is nested past the limit of %d levels", maxNesting), "close the brackets, or flatten the file"}
}
