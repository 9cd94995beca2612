package plots

import (
	"strings"

	"github.com/loopsim/loopsim/plots/internal/markdown"
	"github.com/loopsim/loopsim/plots/internal/scene"
)

// Card is a slide of text.
type Card struct {
	// Kicker is a few words above the title, which say where in a deck the card is.
	Kicker, Title string
	// Text is paragraphs and lists of Markdown. Its code and emphasis are set in bold.
	Text     string
	Commands []string
}

// layOutCard lays out a card with the largest text that fits, a little above the middle of the page.
func layOutCard(c Card, o Options) *scene.Scene {
	s := newScene(o, c.Title)
	room := scene.Box{Left: 2.5 * margin, Top: margin, Right: s.Width - 2.5*margin, Bottom: s.Height - margin}
	size := 50.0
	if c.Title == "" {
		size = 68
	}
	height := func() float64 { return c.set(newScene(o, ""), room, size) - room.Top }
	for size > leastSize && height() > room.Height() {
		size -= 2
	}
	room.Top += 0.4 * (room.Height() - height())
	c.set(s, room, size)
	return s
}

// set draws a card from the top of a box, with the given text size, and returns the y at which it ends.
func (c *Card) set(s *scene.Scene, room scene.Box, size float64) float64 {
	pen, ink, y := s.Pen(), s.Theme, room.Top
	if c.Kicker != "" {
		st := scene.Style{Size: largeSize, Color: ink.Calm, Bold: true}
		y = pen.Lines(st, scene.Pt(room.Left, y), scene.Left, []string{st.Fit(c.Kicker, room.Width())}) + 12
	}
	if c.Title != "" {
		st, lines := scene.Style{Size: 84, Color: ink.Ink, Bold: true}.Shrink(c.Title, room.Width(), 3, titleSize)
		y = pen.Lines(st, scene.Pt(room.Left, y), scene.Left, lines) + 20
	}
	for _, p := range markdown.Paragraphs(c.Text) {
		y = setParagraph(pen, scene.Style{Size: size, Color: ink.Ink}, room.Left, room.Right, y+0.5*size, p)
	}
	if len(c.Commands) == 0 {
		return y
	}
	const padding = 24
	st, top := scene.Style{Size: min(size, 40), Color: ink.Ink}, y+size
	y = top + padding
	for _, command := range c.Commands {
		y = pen.Lines(st, scene.Pt(room.Left+padding, y), scene.Left, []string{st.Fit("$ "+command, room.Width()-2*padding)})
	}
	panel := scene.Box{Left: room.Left, Top: top, Right: room.Right, Bottom: y + padding}
	pen.As(scene.Backdrop).Shape(scene.Fill(ink.Tint(ink.Muted, 0.12)), scene.Rounded(panel, 12)...)
	return panel.Bottom
}

// setParagraph wraps a paragraph between two edges, and returns the y below it.
func setParagraph(pen scene.Pen, st scene.Style, left, right, top float64, p markdown.Paragraph) float64 {
	y, space := top+st.Leading()/2, st.Measure("a a")-st.Measure("aa")
	left += float64(p.Depth) * st.Size
	if p.Marker != "" {
		pen.Text(st, scene.Pt(left-max(st.Size, st.Measure(p.Marker)+space), y), scene.Left, p.Marker)
	}
	x, widest := left, scene.Style{Size: st.Size, Bold: true}
	for _, word := range p.Words {
		var text strings.Builder
		for _, run := range word {
			text.WriteString(run.Text)
		}
		if x > left && x+widest.Measure(text.String()) > right {
			x, y = left, y+st.Leading()
		}
		for _, run := range word {
			st.Bold = run.Bold
			x = pen.Text(st, scene.Pt(x, y), scene.Left, run.Text).Right
		}
		x += space
	}
	return y + st.Leading()/2
}
