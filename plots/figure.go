package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// The font sizes and the margin, on a slide of 1920 by 1080.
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
	// diagnoses, spans, scales and main are computed on first use, and cached.
	diagnoses map[*record.Lane]*diagnosis.Diagnosis
	spans     map[*record.Lane][]record.Span
	scales    map[string]scale
	main      *record.Lane
}

// newScene returns an empty page. A page with a different aspect ratio from a slide is wider or taller than a slide,
// and never smaller, so anything that fits a slide fits the page.
func newScene(o Options, title string) *scene.Scene {
	scale := min(float64(o.Width)/1920, float64(o.Height)/1080)
	return &scene.Scene{Width: float64(o.Width) / scale, Height: float64(o.Height) / scale, Theme: o.theme(), Title: title}
}

// newFigure returns a page with its title.
func newFigure(r *record.Recording, o Options, lanes []*record.Lane) *figure {
	s := newScene(o, *o.Title)
	f := &figure{Scene: s, Options: o, run: r, lanes: lanes, ink: s.Theme}
	f.diagnoses, f.spans, f.scales = map[*record.Lane]*diagnosis.Diagnosis{}, map[*record.Lane][]record.Span{}, map[string]scale{}
	f.room = scene.Box{Left: margin, Top: 40, Right: s.Width - margin, Bottom: s.Height - 36}
	logo := f.drawLogo()
	st, lines := f.bold(titleSize, f.ink.Ink).Squeeze(s.Title, logo.Left-f.room.Left, 1, 48, 38)
	f.room.Top = max(f.Pen().Named("title").Lines(st, scene.Pt(f.room.Left, f.room.Top), scene.Left, lines), logo.Bottom)
	if o.Subtitle != nil && *o.Subtitle != "" {
		st, lines = f.plain(largeSize, f.ink.Muted).Squeeze(*o.Subtitle, f.room.Width(), 2, smallSize, leastSize+2)
		f.room.Top = f.Pen().Named("own subtitle").Lines(st, scene.Pt(f.room.Left, f.room.Top+6), scene.Left, lines)
	}
	return f
}

func (f *figure) plain(size float64, c theme.Color) scene.Style {
	return scene.Style{Size: size, Color: c, Font: f.Font}
}

func (f *figure) bold(size float64, c theme.Color) scene.Style {
	return scene.Style{Size: size, Color: c, Bold: true, Font: f.Font}
}

// faint returns a tint of the text colour, for background details.
func (f *figure) faint(strength float64) theme.Color { return f.ink.Tint(f.ink.Ink, strength) }

// penFor returns a pen for the marks of a lane.
func (f *figure) penFor(l *record.Lane) scene.Pen {
	return f.Pen().InLane(slices.Index(f.lanes, l) + 1)
}

// preferred returns l if it is in lanes, and otherwise the first of lanes.
func preferred(lanes []*record.Lane, l *record.Lane) *record.Lane {
	return lanes[max(slices.Index(lanes, l), 0)]
}

func (f *figure) diagnosis(l *record.Lane) *diagnosis.Diagnosis {
	if f.diagnoses[l] == nil {
		f.diagnoses[l] = diagnosis.Of(f.run, l)
	}
	return f.diagnoses[l]
}

// caption writes a lane's name and a text under the title. In a build, the text appears at the time from.
func (f *figure) caption(l *record.Lane, text string, from record.Time) {
	const size = 32
	if f.Subtitle != nil { // a lone lane still needs its name, unless a block of its diagram has it
		text = ""
		if len(f.lanes) > 1 || f.Kind == Loop {
			f.room.Top += 22
			return
		}
	}
	top, name := f.room.Top+6, f.bold(size, f.laneStyle(l).Color)
	lead := name.FitName(l.Name, f.room.Width()/4)
	if text != "" { // otherwise a name such as "none" would read as the sentence's first word
		lead += ":"
	}
	pen := f.penFor(l).Named("caption")
	if len(f.lanes) > 1 { // with several lanes, the name appears together with the text
		pen = pen.From(from)
	}
	box := pen.Text(name, scene.Pt(f.room.Left, top+name.Leading()/2), scene.Left, lead)
	left := box.Right + 18
	if f.showsOutcome(l) && from == record.Never {
		left = f.mark(l, scene.Pt(box.Right+12, box.Centre().Y), size) + 12
	}
	st, lines := f.plain(size, f.ink.Ink).Squeeze(text, f.room.Right-left, 2, smallSize, leastSize+2)
	bottom := pen.From(from).Lines(st, scene.Pt(left, top+(name.Leading()-st.Leading())/2), scene.Left, lines)
	f.room.Top = max(bottom, top+name.Leading()) + 22
}

// verdict captions a figure with a lane's outcome. A figure that stops before the lane's end gets no outcome.
func (f *figure) verdict(l *record.Lane) {
	switch {
	case f.showsOutcome(l):
		f.caption(l, f.sentence(l, mostCaption), record.Never)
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

// showsOutcome reports whether the figure tells the lane's outcome. It does unless its user ended it early.
func (f *figure) showsOutcome(l *record.Lane) bool {
	return f.cropping != notCropped || f.To >= min(l.End, f.run.Horizon())
}

// noteHorizon adds a footnote about the part of the run after the figure's end.
func (f *figure) noteHorizon(l *record.Lane) {
	if f.To >= l.End || f.Kind == Sequence || !f.showsOutcome(l) {
		return
	}
	text := "Nothing changes from here to the end, at " + f.run.When(l.End) + "."
	switch {
	case f.cropping == croppedToActivity && f.Kind == Response:
		text = "The lines stay level until the run ends, at " + f.run.When(l.End) + "."
	case f.cropping != notCropped:
		text = "The run continues until " + f.run.When(l.End) + "."
	case f.run.IsCutShort():
		text = "The recording is full here. The run ends at " + f.run.When(l.End) + "."
	}
	st := f.plain(smallSize, f.ink.Muted)
	f.Pen().From(record.Never).Named("horizon").Text(st, scene.Pt(f.room.Right, f.room.Bottom-st.Leading()/2), scene.Right, text)
	f.room.Bottom -= st.Leading() + 8
}
