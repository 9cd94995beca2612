// Package markdown parses the Markdown of lessons, for the HTML player and for slides.
//
// This package is not a stable API.
package markdown

import (
	"slices"

	"github.com/yuin/goldmark/parser"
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
