package term

import (
	"strings"
	"testing"
)

func TestMarkdownReflows(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a paragraph":         {"one two three four five\nsix\nseven\n\neight\n", "one two three four\nfive six seven\n\neight"},
		"items":               {"so:\n- one two three four five\n  six\n* seven\neight", "so:\n- one two three four\n  five six\n* seven eight"},
		"numbered items":      {"9. one\n10) two three four five six", "9. one\n10) two three four\n    five six"},
		"nested items":        {"- one\n    - two three four five\n      six", "- one\n    - two three four\n      five six"},
		"an item's second":    {"- one\n\n  two three four five\n  six", "- one\n\n  two three four\n  five six"},
		"a sentence's number": {"it ends at\n3. And\n-1 too", "it ends at 3. And -1\ntoo"},
		"one within an item":  {"- it ends at\n  3. And", "- it ends at 3. And"},
		"a heading":           {"one\n## two\nthree", "one\ntwo\nthree"},
		"a quotation":         {"one\n> two three four five\n> six\n>\n> seven", "one\n> two three four\n> five six\n>\n> seven"},
		"hard breaks":         {"one  \ntwo\\\nthree", "one\ntwo\nthree"},
		"a rule":              {"one\n---\ntwo", "one\n---\ntwo"},
		"fenced code":         {"one\n```\na  b\n- c\n```\ntwo", "one\n    a  b\n    - c\ntwo"},
		"code in tildes":      {"~~~\na\n```\nb\n~~~", "    a\n    ```\n    b"},
		"indented code":       {"one\n\n    a  b\n    - c\ntwo", "one\n\n    a  b\n    - c\ntwo"},
		"a table":             {"one\n| a  | b |\n|---|---|\n| a long cell | and another |", "one\n| a  | b |\n|---|---|\n| a long cell | and another |"},
		"one with no frame":   {"a | b\n--|--\nc | d\n\none |\ntwo", "a | b\n--|--\nc | d\n\none | two"},
		"a list in a quote":   {"> - one two three four five", "> - one two three\n>   four five"},
		"an empty fence":      {"one\n```\n```\ntwo", "one\ntwo"},
		"an unclosed fence":   {"```go\na", "    a"},
		"HTML":                {"<div> one\ntwo </div>", "<div> one two </div>"},
		"Windows line ends":   {"one\r\ntwo\r\n", "one two"},
	} {
		var got []string
		for _, line := range Markdown(c.text, 20) {
			got = append(got, line.Text)
		}
		if got := strings.Join(got, "\n"); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestMarkdownFitsANarrowScreen(t *testing.T) {
	for width := 2; width < 20; width++ {
		for _, line := range Markdown("- one\n   - two\n      100. three four\n> five six", width) {
			if Width(line.Text) > width {
				t.Errorf("%q is wider than %d", line.Text, width)
			}
		}
	}
}

// Every short document made of these pieces must keep its letters.
func TestMarkdownLosesNoText(t *testing.T) {
	pieces := []string{"", "a", "\n", "\n\n", "- ", "> ", "# ", "    ", "\n```\n", "|", "\n---\n", "\\"}
	var check func(document string, depth int)
	check = func(document string, depth int) {
		letters := 0
		for _, line := range Markdown(document, 20) {
			letters += strings.Count(line.Text, "a")
		}
		if letters != strings.Count(document, "a") {
			t.Errorf("%q kept %d letters", document, letters)
		}
		for i := 1; i < len(pieces) && depth > 0; i++ {
			check(document+pieces[i], depth-1)
		}
	}
	check("", 4)
}
