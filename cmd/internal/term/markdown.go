package term

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Line is a line of text in one style. The text has been through [Clean].
type Line struct {
	Style Style
	Text  string
}

// Markdown lays out a document within a width. Paragraphs, list items and quotations
// are reflowed, and headings are bold. Code, tables and inline markup stay as they were written.
func Markdown(document string, width int) []Line {
	// Without its own parser, HTML is ordinary text.
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })
	l := &markdownLayout{width: width}
	var source []byte
	for line := range strings.SplitSeq(strings.TrimRight(strings.ReplaceAll(document, "\r\n", "\n"), "\n"), "\n") {
		line = Clean(line)
		l.source, l.starts = append(l.source, line), append(l.starts, len(source))
		source = append(append(source, line...), '\n')
	}
	root := parser.NewParser(parser.WithBlockParsers(blocks...)).Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor returns no error
		if entering {
			l.addBlock(n)
		}
		return ast.WalkContinue, nil
	})
	l.copyUpTo(len(l.source))
	return l.out
}

// markdownLayout replaces the source lines of paragraphs, headings and fenced code, and copies all other lines.
type markdownLayout struct {
	width int
	// source holds the document's lines, and starts holds the byte offset of each line.
	source []string
	starts []int
	// next is the index of the first source line that has not been handled.
	next int
	out  []Line
}

// lineAt returns the index of the source line that contains a byte offset.
func (l *markdownLayout) lineAt(offset int) int {
	after, _ := slices.BinarySearch(l.starts, offset+1)
	return after - 1
}

// copyUpTo copies the unhandled source lines before the line with index end.
func (l *markdownLayout) copyUpTo(end int) {
	for ; l.next < end; l.next++ {
		l.out = append(l.out, Line{Plain, strings.TrimRight(l.source[l.next], " ")})
	}
}

func (l *markdownLayout) addBlock(n ast.Node) {
	switch n.Kind() {
	case ast.KindParagraph, ast.KindTextBlock:
		l.reflow(Plain, n.Lines())
	case ast.KindHeading:
		l.reflow(Bold, n.Lines())
	case ast.KindFencedCodeBlock:
		const indent = 4
		l.copyUpTo(l.lineAt(n.Pos()))
		l.next++ // the opening fence
		for range n.Lines().Len() {
			l.out = append(l.out, Line{Plain, Spaces(indent) + strings.TrimRight(l.source[l.next], " ")})
			l.next++
		}
		if l.next < len(l.source) && isClosingFence(l.source[l.next]) {
			l.next++
		}
	}
}

func isClosingFence(line string) bool {
	fence := strings.Trim(line, "> ")
	return fence != "" && strings.Trim(fence, "`~") == ""
}

// reflow wraps a block's text. The first line keeps its list and quotation markers, and the others are indented to match.
func (l *markdownLayout) reflow(style Style, segments *text.Segments) {
	if segments.Len() == 0 {
		return
	}
	first := l.lineAt(segments.At(0).Start)
	l.copyUpTo(first)
	lead, _, _ := strings.Cut(l.source[first][:segments.At(0).Start-l.starts[first]], "#")
	var pending []string
	if len(lead) > l.width/2 { // the markers would leave no room for the text
		lead, pending = "", []string{lead}
	}
	hanging := strings.Map(func(r rune) rune {
		if r == '>' {
			return r
		}
		return ' '
	}, lead)
	count := 0
	for count < segments.Len() && (style == Bold || !startsTable(l.source[first+count:first+segments.Len()])) {
		count++
	}
	for i := range count {
		line, start, segment := l.source[l.next], l.starts[l.next], segments.At(i)
		l.next++
		content, backslash := strings.CutSuffix(line[segment.Start-start:min(segment.Stop-start, len(line))], `\`)
		pending = append(pending, content)
		if hardBreak := backslash || strings.HasSuffix(line, "  "); !hardBreak && i < count-1 {
			continue
		}
		for _, part := range Wrap(strings.Join(pending, " "), l.width-len(lead)) {
			l.out, lead = append(l.out, Line{style, lead + part}), hanging
		}
		pending = nil
	}
}

// startsTable reports whether the first of a paragraph's remaining lines is the head of a table.
// goldmark's extension package could tell, but it compiles its regular expressions when any command starts.
func startsTable(lines []string) bool {
	return strings.HasPrefix(strings.TrimLeft(lines[0], " "), "|") ||
		len(lines) > 1 && strings.Contains(lines[1], "|") && strings.Contains(lines[1], "-") && strings.Trim(lines[1], "-|: ") == ""
}

// Paragraph cleans and wraps a text, and returns indented lines that fit a width.
func Paragraph(style Style, s string, indent, width int) []Line {
	var lines []Line
	for _, part := range Wrap(s, width-indent) {
		lines = append(lines, Line{style, Spaces(indent) + part})
	}
	return lines
}
