package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
)

// legendHeight is the height of the legend at the bottom of a figure.
const legendHeight = 50

// legend lists the inks that a figure has used, with their names.
type legend []legendEntry

type legendEntry struct {
	name string
	ink  scene.Ink
	// swatch, if set, draws the sample in place of a box of the ink.
	swatch func(scene.Pen, scene.Box)
}

func (k *legend) add(e legendEntry) {
	if !slices.ContainsFunc(*k, func(other legendEntry) bool { return other.name == e.name }) {
		*k = append(*k, e)
	}
}

// drawLegend draws the legend along the bottom of the figure, starting at x if it fits there.
func (f *figure) drawLegend(k legend, x float64) {
	st, width, y := f.plain(smallSize, f.ink.Ink), 0.0, f.room.Bottom-legendHeight/2+10
	for _, e := range k {
		width += st.Measure(e.name) + 2.8*st.Size
	}
	if width > f.room.Right-x {
		x, st.Size = f.room.Left, st.Size*min(f.room.Width()/width, 1)
	}
	for _, e := range k {
		switch box := (scene.Box{Left: x, Top: y - 0.42*st.Size, Right: x + 1.2*st.Size, Bottom: y + 0.42*st.Size}); {
		case e.swatch != nil:
			e.swatch(f.Pen(), box)
		case e.ink.Fill.A != 0 || e.ink.Stroke.A != 0:
			f.Pen().Rect(e.ink, box)
		}
		x = f.Pen().Named("key").Text(st, scene.Pt(x+1.6*st.Size, y), scene.Left, e.name).Right + 1.2*st.Size
	}
}
