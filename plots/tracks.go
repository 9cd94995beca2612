package plots

import (
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// tracks draws the rows of a timeline along one axis.
type tracks struct {
	*figure
	axis   *scene.Axis
	legend legend
	// leader is the usual role of a leading entity.
	leader string
}

// newTracks draws what every timeline has: the verdict, a strip with at most the given number of notices, and the
// time axis. It leaves a width of names for the rows' labels, and returns the y of the axis.
func (f *figure) newTracks(names float64, notices int) (t *tracks, bottom float64) {
	if len(f.lanes) == 1 {
		f.verdict(f.focus())
	} else { // each lane's heading has its outcome
		f.room.Top += 16
		f.noteHorizon(f.focus())
	}
	t = &tracks{figure: f, axis: f.axisFor(f.room.Left+names, f.room.Right-24)}
	moments := f.firingGroups()
	f.strip(t.axis, moments, notices)
	bottom = f.room.Bottom - legendHeight - axisHeight
	f.firingLines(t.axis, moments, f.room.Top, bottom)
	f.timeAxis(t.axis, bottom, true)
	return t, bottom
}

// bars draws a row's intervals in one ink. Each bar is wide enough to see, and bars that would touch are merged. It
// returns the boxes drawn.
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
		t.legend.add(legendEntry{name: name, ink: ink, area: b.Width() * b.Height()})
	}
	return boxes
}

func (t *tracks) rowName(pen scene.Pen, st scene.Style, y float64, name string) {
	pen.Named("row").Text(st, scene.Pt(t.axis.Left-24, y), scene.Right, st.FitName(name, t.axis.Left-24-t.room.Left))
}

// inset returns a track's box without the gap that separates it from its neighbours.
func inset(b scene.Box) scene.Box {
	pad := min(0.09*b.Height(), 6)
	b.Top, b.Bottom = b.Top+pad, b.Bottom-pad
	return b
}

// textIn returns the text style for a track.
func (c *laneTracks) textIn(b scene.Box) scene.Style {
	return c.plain(min(bodySize, 0.78*b.Height()), c.ink.Ink)
}

func (c *laneTracks) name(b scene.Box, name string) {
	st := c.textIn(b)
	st.Color = c.ink.Muted
	c.rowName(c.pen, st, b.Centre().Y, name)
}

// bar draws an interval that labels may cover, and returns its box.
func (c *laneTracks) bar(name string, ink scene.Ink, s stretch, b scene.Box) scene.Box {
	b = band(c.axis, s, b.Top, b.Bottom)
	c.pen.From(s.From).As(scene.Backdrop).Along(c.axis).Named(name).Rect(ink, b)
	return b
}

// labelBar writes the first of the texts that fits in a bar, and reports whether one fitted. In a build, the text
// appears after the bar has grown under it; otherwise light text would be invisible.
func (c *laneTracks) labelBar(name string, st scene.Style, b scene.Box, texts ...string) bool {
	return c.labelBarAt(0, name, st, b, texts...)
}

// labelBarAt is like inscribe, but the text does not appear before from.
func (c *laneTracks) labelBarAt(from record.Time, name string, st scene.Style, b scene.Box, texts ...string) bool {
	const pad = 10
	for _, text := range texts {
		fitted, _ := st.Shrink(text, b.Width()-2*pad, 1, min(st.Size, leastSize+2))
		lines := wrapWholeWords(fitted, text, b.Width()-2*pad, min(max(int(b.Height()/fitted.Leading()), 1), 2))
		if lines == nil {
			continue
		}
		top, right := scene.Pt(b.Left+pad, b.Centre().Y-float64(len(lines))*fitted.Leading()/2), 0.0
		for _, line := range lines {
			right = max(right, top.X+fitted.Measure(line))
		}
		if !c.Free(scene.Box{Left: top.X, Top: b.Centre().Y - 1, Right: right, Bottom: b.Centre().Y + 1}, scene.Data) {
			continue
		}
		c.pen.From(max(from, c.axis.Time(right))).Named(name).Lines(fitted, top, scene.Left, lines)
		return true
	}
	return false
}

// wrapWholeWords returns a text's lines if it fits without breaking a word, or nil.
func wrapWholeWords(st scene.Style, text string, width float64, most int) []string {
	lines, whole := st.Wrap(text, width, most)
	if !whole || strings.Join(lines, " ") != strings.Join(strings.Fields(st.Clean(text)), " ") {
		return nil
	}
	return lines
}
