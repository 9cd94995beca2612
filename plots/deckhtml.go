package plots

import (
	"io"

	"github.com/loopsim/loopsim/plots/internal/player"
	"github.com/loopsim/loopsim/plots/internal/scene"
)

// writeHTML writes the deck as one page, with each slide as SVG.
func (d *Deck) writeHTML(w io.Writer) error {
	sheet, first := scene.NewSVGSheet(), d.slides[0].view
	show := player.Slideshow{Title: d.slides[0].title, Theme: first.Theme, Width: first.Width, Height: first.Height}
	for _, s := range d.slides {
		out := player.Slide{Title: s.title, Notes: s.notes, Elements: sheet.Elements(s.view, false)}
		for _, v := range s.motion {
			out.Motion = append(out.Motion, player.Frame{Elements: sheet.Elements(v, false), Hold: v.Hold})
		}
		show.Slides = append(show.Slides, out)
	}
	show.FontFaces, show.Families, show.Definitions = sheet.FontFaces(), scene.SansFamilies, sheet.Definitions()
	return show.Write(w)
}
