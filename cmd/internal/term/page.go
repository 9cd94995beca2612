package term

import (
	"bufio"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Style is how a text is painted.
type Style string

// The styles. They use the terminal's own palette, and so suit light and dark.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Bad    Style = "31"
	Good   Style = "32"
	Warn   Style = "33"
	Accent Style = "36"
	Picked Style = "7"
)

// Page buffers lines of text for a writer. It uses colour only on a terminal and without NO_COLOR, and no output
// depends on colour for its meaning.
type Page struct {
	out    *bufio.Writer
	colour bool
}

// NewPage returns a page that prints to w.
func NewPage(w io.Writer) *Page {
	f, _ := w.(*os.File)
	return &Page{out: bufio.NewWriterSize(w, 1<<14), colour: os.Getenv("NO_COLOR") == "" && IsTerminal(f)}
}

// IsTerminal reports whether a file, which may be nil, is a terminal that can
// do more than print lines.
func IsTerminal(f *os.File) bool {
	return f != nil && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd()))
}

// Paint returns a text in the style. The result has escape codes, so do not pass it to [Width].
func (style Style) Paint(s string) string {
	if style == Plain || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}

// Paint returns a text in a style, if the page uses colour. Do not pass the result to [Width].
func (p *Page) Paint(style Style, s string) string {
	if !p.colour {
		return s
	}
	return style.Paint(s)
}

// Line prints its parts as one line. The parts must have been through [Clean].
func (p *Page) Line(parts ...string) {
	// A bufio.Writer keeps its first error for Flush.
	_, _ = p.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " "))
	_ = p.out.WriteByte('\n')
}

// Heading prints a blank line and a heading.
func (p *Page) Heading(s string) {
	p.Line()
	p.Line(p.Paint(Bold, s))
}

// Hang prints lead and then text, which it cleans and wraps with a hanging indent at column. The lead may be
// painted, and must be column cells wide.
func (p *Page) Hang(lead string, column int, style Style, text string) {
	for _, line := range Wrap(text, Columns-column) {
		p.Line(lead, p.Paint(style, line))
		lead = Spaces(column)
	}
}

// Para prints any text, wrapped and indented.
func (p *Page) Para(indent int, style Style, text string) {
	p.Hang(Spaces(indent), indent, style, text)
}

// Flush writes what has been printed, and returns the first error in doing so.
func (p *Page) Flush() error { return p.out.Flush() }

// Print fills a page and writes it to w.
func Print(w io.Writer, fill func(*Page)) error {
	p := NewPage(w)
	fill(p)
	return p.Flush()
}
