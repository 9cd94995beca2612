package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// The sizes of type, and the margin, on a slide of 1920 by 1080.
const (
	titleSize = 60
	largeSize = 36
	bodySize  = 30
	smallSize = 26
	leastSize = 20
	margin    = 64
)

// figure is a scene being laid out.
type figure struct {
	*scene.Scene
	Options
	run   *record.Recording
	lanes []*record.Lane
	ink   *theme.Theme
	// room is the part of the page that is still empty.
	room scene.Box
	// steps are the times of the rows of a figure whose time is not to scale.
	steps []record.Time
}

// newScene returns an empty page. One of another shape than a slide is wider
// or taller than a slide, and never narrower or lower, so what fits a slide fits it.
func newScene(o Options, title string) *scene.Scene {
	scale := min(float64(o.Width)/1920, float64(o.Height)/1080)
	return &scene.Scene{Width: float64(o.Width) / scale, Height: float64(o.Height) / scale, Theme: o.theme(), Title: title}
}

// newFigure returns a page with its title.
func newFigure(r *record.Recording, o Options, lanes []*record.Lane) *figure {
	s := newScene(o, *o.Title)
	f := &figure{Scene: s, Options: o, run: r, lanes: lanes, ink: s.Theme}
	f.room = scene.Box{Left: margin, Top: 40, Right: s.Width - margin, Bottom: s.Height - 36}
	st, lines := f.bold(titleSize, f.ink.Ink).Shrink(s.Title, f.room.Width(), 1, 48)
	if _, whole := st.Wrap(s.Title, f.room.Width(), 1); !whole {
		st, lines = st.Shrink(s.Title, f.room.Width(), 2, 38)
	}
	f.room.Top = f.Pen().Named("title").Lines(st, scene.Pt(f.room.Left, f.room.Top), scene.Left, lines)
	return f
}

func (f *figure) plain(size float64, c theme.Color) scene.Style {
	return scene.Style{Size: size, Color: c}
}

func (f *figure) bold(size float64, c theme.Color) scene.Style {
	return scene.Style{Size: size, Color: c, Bold: true}
}

// faint returns the ink thinned, for what should be seen and not noticed.
func (f *figure) faint(strength float64) theme.Color { return f.ink.Tint(f.ink.Ink, strength) }

func (f *figure) look(l *record.Lane) theme.Lane { return f.ink.Lane(l.Position) }

// penFor returns a pen for the marks of a lane.
func (f *figure) penFor(l *record.Lane) scene.Pen {
	return f.Pen().InLane(slices.Index(f.lanes, l) + 1)
}

// focus returns the lane that the figure is most about.
func (f *figure) focus() *record.Lane {
	if worst := diagnosis.WorstLane(f.run); slices.Contains(f.lanes, worst) {
		return worst
	}
	return f.lanes[0]
}

// caption puts a lane's name under the title, and then a text, which in a
// build is held back until a time.
func (f *figure) caption(l *record.Lane, text string, from record.Time) {
	const size = 32
	top, name := f.room.Top+6, f.bold(size, f.look(l).Color)
	lead := name.FitName(l.Name, f.room.Width()/4)
	pen := f.penFor(l).Named("caption")
	if len(f.lanes) > 1 { // where the name alone would say nothing
		pen = pen.From(from)
	}
	box := pen.Text(name, scene.Pt(f.room.Left, top+name.Leading()/2), scene.Left, lead)
	left := box.Right + 18
	st, lines := f.plain(size, f.ink.Ink).Shrink(text, f.room.Right-left, 2, smallSize)
	bottom := pen.From(from).Lines(st, scene.Pt(left, top+(name.Leading()-st.Leading())/2), scene.Left, lines)
	f.room.Top = max(bottom, top+name.Leading()) + 22
}

// verdict captions a figure with how a lane ended. A figure of only the first
// part of a run would not show that, and has none.
func (f *figure) verdict(l *record.Lane) {
	switch {
	case f.showsOutcome(l):
		f.caption(l, l.Summary.String(), record.Never)
		f.noteHorizon(l)
	case len(f.lanes) == 1:
		f.caption(l, "", 0)
	default:
		f.room.Top += 22
	}
}

func (f *figure) metric(l *record.Lane, signal, statistic string) record.Value {
	v, _ := f.run.Value(l, signal+"."+statistic)
	return v
}
