// Package markdown parses the Markdown of lessons, for the HTML player and for slides.
//
// This package is not a stable API.
package markdown

import (
	"html"
	"slices"
	"strconv"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// NewParser returns a CommonMark parser that treats raw HTML as ordinary text.
func NewParser() parser.Parser {
	parsesHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), parsesHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), parsesHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
}

// Paragraph is a block of text to wrap on a slide.
type Paragraph struct {
	// Depth is the number of lists around the paragraph.
	Depth int
	// Marker is the bullet or number, if the paragraph begins a list item.
	Marker string
	Words  []Word
}

// Word is text that must stay on one line. It has several runs if its weight changes.
type Word []Run

// Run is text in one weight.
type Run struct {
	Text string
	Bold bool
}

// Paragraphs returns the text of a document. Headings, code and emphasis are bold,
// and each line of a code block is a paragraph.
func Paragraphs(document string) []Paragraph {
	c := collector{source: []byte(document)}
	c.visit(NewParser().Parse(text.NewReader(c.source)), 0, false)
	return c.paragraphs
}

type collector struct {
	source     []byte
	paragraphs []Paragraph
	// marker belongs to the next paragraph.
	marker string
	// inWord is true if the next character continues the last word.
	inWord bool
}

func (c *collector) visit(node ast.Node, depth int, bold bool) {
	switch n := node.(type) {
	case *ast.ListItem:
		depth++
		c.marker = itemMarker(n)
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		c.beginParagraph(depth)
		bold = n.Kind() == ast.KindHeading
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
			c.beginParagraph(depth)
			c.addText(string(line.Value(c.source)), true)
		}
	case *ast.CodeSpan, *ast.Emphasis:
		bold = true
	case *ast.AutoLink:
		c.addText(string(n.Label(c.source)), bold)
	case *ast.Text:
		value := string(n.Value(c.source))
		if !n.IsRaw() {
			value = html.UnescapeString(string(util.UnescapePunctuations([]byte(value))))
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			value += " "
		}
		c.addText(value, bold)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		c.visit(child, depth, bold)
	}
}

func itemMarker(item *ast.ListItem) string {
	list := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return "•"
	}
	number := list.Start
	for n := item.PreviousSibling(); n != nil; n = n.PreviousSibling() {
		number++
	}
	return strconv.Itoa(number) + "."
}

func (c *collector) beginParagraph(depth int) {
	c.paragraphs = append(c.paragraphs, Paragraph{Depth: depth, Marker: c.marker})
	c.marker, c.inWord = "", false
}

func (c *collector) addText(s string, bold bool) {
	p := &c.paragraphs[len(c.paragraphs)-1]
	for _, r := range s {
		if unicode.IsSpace(r) {
			c.inWord = false
			continue
		}
		if !c.inWord {
			p.Words, c.inWord = append(p.Words, Word{{Bold: bold}}), true
		}
		word := &p.Words[len(p.Words)-1]
		if (*word)[len(*word)-1].Bold != bold {
			*word = append(*word, Run{Bold: bold})
		}
		(*word)[len(*word)-1].Text += string(r)
	}
}
