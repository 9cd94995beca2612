package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
)

// keyHeight is the room that a key takes at the foot of a figure.
const keyHeight = 50

// key is the inks that a figure has used, with their names.
type key []keyEntry

type keyEntry struct {
	name string
	ink  scene.Ink
	// swatch, if set, draws the sample in place of a box of the ink.
	swatch func(scene.Pen, scene.Box)
}

func (k *key) add(e keyEntry) {
	if !slices.ContainsFunc(*k, func(other keyEntry) bool { return other.name == e.name }) {
		*k = append(*k, e)
	}
}

// drawKey names the inks along the foot of the figure, from x if they fit there.
func (f *figure) drawKey(k key, x float64) {
	st, width, y := f.plain(smallSize, f.ink.Ink), 0.0, f.room.Bottom-keyHeight/2+10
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
