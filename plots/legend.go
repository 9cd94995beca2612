package plots

import (
	"cmp"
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
	// area is how much of the figure the ink covers, or zero if that was not measured.
	area float64
	// labelled means that the figure also names the ink where it is used.
	labelled bool
}

// add adds an entry, or adds its area to the entry that has its name.
func (k *legend) add(e legendEntry) {
	i := slices.IndexFunc(*k, func(other legendEntry) bool { return other.name == e.name })
	if i < 0 {
		*k = append(*k, e)
	} else if (*k)[i].area > 0 {
		(*k)[i].area += e.area
	}
}

// mostLegendEntries is how many entries a reader can take in.
const mostLegendEntries = 6

// shortened returns a legend that can be read at a glance. It first drops the inks that are named where they are used,
// and then those that cover the least area.
func (k legend) shortened() legend {
	droppable := slices.DeleteFunc(slices.Clone(k), func(e legendEntry) bool { return !e.labelled && e.area == 0 })
	importance := func(e legendEntry) float64 {
		if e.labelled {
			return 0
		}
		return e.area
	}
	slices.SortStableFunc(droppable, func(a, b legendEntry) int { return cmp.Compare(importance(a), importance(b)) })
	dropped := droppable[:min(max(len(k)-mostLegendEntries, 0), len(droppable))]
	return slices.DeleteFunc(slices.Clone(k), func(e legendEntry) bool {
		return slices.ContainsFunc(dropped, func(other legendEntry) bool { return other.name == e.name })
	})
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
