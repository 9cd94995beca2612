package player

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
)

// webAddress matches a URL at the start of a text. One without a scheme needs a host and two path segments, as in
// github.com/owner/repo, so that a label such as app.kubernetes.io/name stays text.
var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(https?://)|(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev)/[\w.-]+/)[\w./#?&=%+~:@-]*[\w/]`)
})

// addressParser makes links of the web addresses in plain text.
type addressParser struct{}

// Trigger returns the characters that may precede an address. goldmark treats the start of a line as a space.
func (addressParser) Trigger() []byte { return []byte{' ', '('} }

func (addressParser) Parse(parent ast.Node, block mdtext.Reader, context parser.Context) ast.Node {
	line, segment := block.PeekLine()
	start := 0
	if line[0] == ' ' || line[0] == '(' {
		start = 1
	}
	if context.IsInLinkLabel() || !bytes.ContainsRune(line, '/') {
		return nil
	}
	match := webAddress().FindSubmatch(line[start:])
	if match == nil {
		return nil
	}
	if start > 0 {
		ast.MergeOrAppendTextSegment(parent, segment.WithStop(segment.Start+start))
	}
	link := ast.NewLink()
	link.Destination = match[0]
	if match[1] == nil {
		link.Destination = append([]byte("https://"), match[0]...)
	}
	end := start + len(match[0])
	link.AppendChild(link, ast.NewRawTextSegment(mdtext.NewSegment(segment.Start+start, segment.Start+end)))
	block.Advance(end)
	return link
}
