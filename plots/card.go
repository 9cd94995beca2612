package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/markdown"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
)

// Card is a slide of text, code or a picture.
type Card struct {
	// Kicker is a few words above the title, which say where in a deck the card is.
	Kicker, Title string
	// Text is Markdown. If there is no Title, a heading at its start is the title.
	Text string
	// Before and After are code with a mistake, and the code that corrects it.
	Before, After *Listing
	Commands      []string
	Picture       *Picture
}

// Listing is a few lines of code.
type Listing struct {
	// Label is shown above the code. Language is for programs that highlight it.
	Label, Language, Code string
}

// content returns the card's title and the rest of its text.
func (c *Card) content() (title string, blocks []markdown.Block) {
	blocks = markdown.Blocks(c.Text)
	if c.Title == "" && len(blocks) > 0 && blocks[0].IsHeading {
		return blocks[0].Text(), blocks[1:]
	}
	return c.Title, blocks
}

// commandListing returns the card's commands as a shell would show them.
func (c *Card) commandListing() string { return "$ " + strings.Join(c.Commands, "\n$ ") }

// texts returns all that is written on the card.
func (c *Card) texts() string {
	texts := append([]string{c.Kicker, c.Title, c.Text}, c.Commands...)
	for _, l := range []*Listing{c.Before, c.After} {
		if l != nil {
			texts = append(texts, l.Label, l.Code)
		}
	}
	return strings.Join(texts, " ")
}

// cardPage is a card being laid out at one size of text.
type cardPage struct {
	*figure
	size float64
	// pairedLines are those of Before and After, which share one size.
	pairedLines []string
	// tooWide means that a title or a line of code did not fit.
	tooWide bool
}

// layOutCard lays out a card with the largest text that fits, and reports whether all of it did. A card of text alone
// stands a little above the middle of the page. One with code or a picture has its title where a figure has.
func layOutCard(c Card, o Options) (s *scene.Scene, fits bool) {
	title, blocks := c.content()
	size, isPlain := 50.0, c.Before == nil && c.After == nil && c.Picture == nil
	if title == "" && isPlain {
		size = 68
	}
	o.Title, o.Subtitle = new(""), nil
	if !isPlain {
		o.Title, title = new(title), ""
	}
	try := func(down float64) (p *cardPage, spare float64) {
		p = &cardPage{figure: newFigure(nil, o, nil), size: size}
		if isPlain {
			p.Scene.Title = title
			p.room.Left, p.room.Right, p.room.Bottom = 2.5*margin, p.Scene.Width-2.5*margin, p.Scene.Height-margin
		}
		p.room.Top += down
		p.draw(&c, title, blocks)
		return p, p.room.Height()
	}
	p, spare := try(0)
	for size > leastSize && (spare < 0 || p.tooWide) {
		size -= 2
		p, spare = try(0)
	}
	fits = spare >= 0 && !p.tooWide
	if fits && c.Picture == nil {
		p, _ = try(0.4 * spare)
	}
	return p.Scene, fits
}

func (p *cardPage) draw(c *Card, title string, blocks []markdown.Block) {
	if c.Kicker != "" {
		p.lines(p.bold(largeSize, p.ink.Calm), c.Kicker, 1, leastSize)
		p.room.Top += 12
	}
	if title != "" {
		p.lines(p.bold(84, p.ink.Ink), title, 3, min(titleSize, p.size+10))
		p.room.Top += 20
	}
	for _, b := range blocks {
		p.room.Top += 0.5 * p.size
		if b.Runs == nil {
			p.listing(b.Listing, theme.Color{})
		} else {
			p.paragraph(b)
		}
	}
	if c.Before != nil && c.After != nil {
		p.pairedLines = codeLines(c.Before.Code + "\n" + c.After.Code)
	}
	p.labelled(c.Before, "Before", p.ink.Alarm)
	p.labelled(c.After, "After", p.ink.Good)
	if len(c.Commands) > 0 {
		p.room.Top += 0.8 * p.size
		p.listing(c.commandListing(), theme.Color{})
	}
	if c.Picture != nil {
		const least = 360
		p.room.Top += 0.5 * p.size
		p.Pen().Picture(c.Picture, scene.Box{Left: p.room.Left, Top: p.room.Top, Right: p.room.Right, Bottom: max(p.room.Bottom, p.room.Top+1)}, scene.Centre)
		p.room.Top += least
	}
}

func (p *cardPage) lines(st scene.Style, text string, most int, least float64) {
	st, lines := st.Shrink(text, p.room.Width(), most, least)
	_, whole := st.Wrap(text, p.room.Width(), most)
	p.tooWide = p.tooWide || !whole
	p.room.Top = p.Pen().Lines(st, scene.Pt(p.room.Left, p.room.Top), scene.Left, lines)
}

// heading returns a listing's label, after the word that says which of a pair it is.
func (l *Listing) heading(word string) string {
	if l.Label == "" {
		return word
	}
	return word + ": " + l.Label
}

func (p *cardPage) labelled(l *Listing, word string, color theme.Color) {
	if l != nil {
		p.room.Top += 0.6 * p.size
		p.lines(p.bold(min(p.size, 40), color), l.heading(word), 1, leastSize)
		p.room.Top += 10
		p.listing(l.Code, color)
	}
}

func codeLines(code string) []string {
	return strings.Split(strings.ReplaceAll(code, "\t", "  "), "\n")
}

// listing draws code on a panel, with an edge in a colour unless that is zero.
func (p *cardPage) listing(code string, edge theme.Color) {
	const padding, largest = 22, 40
	st, lines := p.plain(min(0.85*p.size+3, largest), p.ink.Ink), codeLines(code)
	st.Mono = true
	for _, line := range slices.Concat(lines, p.pairedLines) {
		if width := st.Measure(line); width > 0 {
			st.Size = min(st.Size, st.Size*(p.room.Width()-3*padding)/width)
		}
	}
	p.tooWide = p.tooWide || st.Size < leastSize-2
	panel := p.room
	panel.Bottom = p.Pen().Named("code").Lines(st, scene.Pt(panel.Left+1.5*padding, panel.Top+padding), scene.Left, lines) + padding
	backdrop := p.Pen().As(scene.Backdrop)
	backdrop.Rect(scene.Fill(p.ink.Tint(cmp.Or(edge, p.ink.Muted), 0.08)), panel)
	backdrop.Rect(scene.Fill(cmp.Or(edge, p.faint(0.25))), scene.Box{Left: panel.Left, Top: panel.Top, Right: panel.Left + 8, Bottom: panel.Bottom})
	p.room.Top = panel.Bottom
}

// Unsupported names something in the card's Markdown that a slide cannot show, or returns "".
func (c Card) Unsupported() string { return markdown.Unsupported(c.Text) }
