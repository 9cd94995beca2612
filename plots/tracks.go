package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
)

// tracks draws the rows of a timeline along one axis.
type tracks struct {
	*figure
	axis *scene.Axis
	key  key
}

// newTracks draws what every timeline has: the verdict, a strip of at most so many
// notices, and the time axis. It leaves a width for the rows' names, and returns
// the y of the axis.
func (f *figure) newTracks(names float64, notices int) (t *tracks, bottom float64) {
	f.verdict(f.focus())
	t = &tracks{figure: f, axis: f.axisFor(f.room.Left+names, f.room.Right-24)}
	moments := f.moments()
	f.strip(t.axis, moments, notices)
	bottom = f.room.Bottom - keyHeight - axisHeight
	f.momentLines(t.axis, moments, f.room.Top, bottom)
	f.timeAxis(t.axis, bottom, true)
	return t, bottom
}

// bars draws stretches of a row in one ink, as wide as needed to be seen and
// merged where they would touch. It returns the boxes drawn.
func (t *tracks) bars(pen scene.Pen, name string, ink scene.Ink, stretches []stretch, top, bottom float64) []scene.Box {
	var boxes []scene.Box
	for _, s := range stretches {
		if s.To < t.From || s.From > t.To {
			continue
		}
		b := band(t.axis, s, top, bottom)
		if last := len(boxes) - 1; last >= 0 && b.Left <= boxes[last].Right && min(b.Width(), boxes[last].Width()) <= 4 {
			boxes[last].Right = max(boxes[last].Right, b.Right)
		} else {
			boxes = append(boxes, b)
		}
	}
	for _, b := range boxes {
		pen.Along(t.axis).Named(name).Rect(ink, b)
	}
	if boxes != nil {
		t.key.add(keyEntry{name: name, ink: ink})
	}
	return boxes
}

func (t *tracks) rowName(pen scene.Pen, st scene.Style, y float64, name string) {
	pen.Named("row").Text(st, scene.Pt(t.axis.Left-18, y), scene.Right, st.FitName(name, t.axis.Left-18-t.room.Left))
}

// orderKey sorts the key by name. Those not named take the place of "".
func (t *tracks) orderKey(order ...string) {
	rank := func(e keyEntry) int {
		if i := slices.Index(order, e.name); i >= 0 {
			return i
		}
		return slices.Index(order, "")
	}
	slices.SortStableFunc(t.key, func(a, b keyEntry) int { return cmp.Compare(rank(a), rank(b)) })
}
