package markdown

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Block is a paragraph to wrap on a slide, or a code listing.
type Block struct {
	// Depth is the number of lists around the block.
	Depth int
	// Marker is the bullet or number, if the block begins a list item.
	Marker    string
	IsHeading bool
	Runs      []Run
	// Listing is the text of a code block, which has no runs.
	Listing string
}

// Run is text in one style.
type Run struct {
	Text string
	Format
}

// Format is how a run is marked up.
type Format struct {
	Bold, Code bool
	Link       string
}

// Text returns a block's runs without their formats.
func (b *Block) Text() string {
	var s strings.Builder
	for _, run := range b.Runs {
		s.WriteString(run.Text)
	}
	return s.String()
}

// Blocks returns the text of a document. Headings and emphasis are bold.
func Blocks(document string) []Block {
	c := collector{source: []byte(document)}
	c.visit(NewParser().Parse(text.NewReader(c.source)), 0, Format{})
	return c.blocks
}

// tableRule is the start of the row under a table's headings.
var tableRule = regexp.MustCompile(`\|\s*:?-{3,}`)

// Unsupported returns "a picture" or "a table" if a document has one, since [Blocks] keeps only their text.
func Unsupported(document string) (what string) {
	source := []byte(document)
	_ = ast.Walk(NewParser().Parse(text.NewReader(source)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		if n.Kind() == ast.KindImage {
			what = "a picture"
		} else if n.Kind() == ast.KindParagraph && tableRule.Match(n.Lines().Value(source)) {
			what = "a table"
		}
		return ast.WalkContinue, nil
	})
	return what
}

type collector struct {
	source []byte
	blocks []Block
	// marker belongs to the next block.
	marker string
}

func (c *collector) visit(node ast.Node, depth int, format Format) {
	switch n := node.(type) {
	case *ast.ListItem:
		depth++
		c.marker = itemMarker(n)
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		format.Bold = n.Kind() == ast.KindHeading
		c.begin(Block{Depth: depth, IsHeading: format.Bold})
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		c.begin(Block{Depth: depth, Listing: strings.TrimRight(string(n.Lines().Value(c.source)), "\n")})
	case *ast.CodeSpan:
		format.Code = true
	case *ast.Emphasis:
		format.Bold = true
	case *ast.Link:
		format.Link = string(n.Destination)
	case *ast.AutoLink:
		c.add(string(n.Label(c.source)), format)
	case *ast.Text:
		value := string(n.Value(c.source))
		if !n.IsRaw() {
			value = unescape(value)
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			value += " "
		}
		c.add(strings.ReplaceAll(value, "\n", " "), format)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		c.visit(child, depth, format)
	}
}

// unescape resolves backslashes and entities. An ampersand after a backslash begins no entity.
func unescape(s string) string {
	return html.UnescapeString(string(util.UnescapePunctuations([]byte(strings.ReplaceAll(s, `\&`, "&amp;")))))
}

func itemMarker(item *ast.ListItem) string {
	list := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return Bullet
	}
	number := list.Start
	for n := item.PreviousSibling(); n != nil; n = n.PreviousSibling() {
		number++
	}
	return strconv.Itoa(number) + "."
}

// Bullet is the marker of an item in a list without numbers.
const Bullet = "•"

func (c *collector) begin(b Block) {
	b.Marker, c.marker = c.marker, ""
	c.blocks = append(c.blocks, b)
}

func (c *collector) add(s string, format Format) {
	b := &c.blocks[len(c.blocks)-1]
	if last := len(b.Runs) - 1; last >= 0 && b.Runs[last].Format == format {
		b.Runs[last].Text += s
	} else if s != "" {
		b.Runs = append(b.Runs, Run{s, format})
	}
}
