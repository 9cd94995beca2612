package plots

import (
	"regexp"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
)

// Card is a slide of words.
type Card struct {
	// Kicker is a few words above the title, which say where in a deck the card is.
	Kicker, Title string
	// Text is paragraphs and lists of Markdown. Its code and emphasis are set in bold.
	Text     string
	Commands []string
}

// layCard sets a card's words as large as they fit, a little above the middle of the page.
func layCard(c Card, o Options) *scene.Scene {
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

// set writes a card down from the top of a box, with its text at a size, and returns where it ends.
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
	for _, p := range paragraphs(c.Text) {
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

// paragraphs splits Markdown at its blank lines, and before each item of a list.
func paragraphs(markdown string) []string {
	return strings.FieldsFunc(strings.NewReplacer("\n\n", "\x00", "\n- ", "\x00- ").Replace(markdown), func(r rune) bool { return r == 0 })
}

// setParagraph wraps a paragraph between two edges, and returns the y below it.
func setParagraph(pen scene.Pen, st scene.Style, left, right, top float64, text string) float64 {
	y, space := top+st.Leading()/2, st.Measure("a a")-st.Measure("aa")
	if item, ok := strings.CutPrefix(text, "- "); ok {
		pen.Text(st, scene.Pt(left, y), scene.Left, "•")
		left, text = left+st.Size, item
	}
	x, marks := left, regexp.MustCompile("[`*]+")
	for word := range strings.FieldsSeq(text) {
		if widest := (scene.Style{Size: st.Size, Bold: true}); x > left && x+widest.Measure(marks.ReplaceAllString(word, "")) > right {
			x, y = left, y+st.Leading()
		}
		for i, piece := range marks.Split(word, -1) {
			st.Bold = st.Bold != (i > 0)
			if piece != "" {
				x = pen.Text(st, scene.Pt(x, y), scene.Left, piece).Right
			}
		}
		x += space
	}
	return y + st.Leading()/2
}
