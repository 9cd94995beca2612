package scene

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plots/internal/picture"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// Scene is a figure.
type Scene struct {
	Width, Height float64
	Theme         *theme.Theme
	Title         string
	Marks         []Mark
}

// Role says how a mark interacts with the labels around it.
type Role int

// The roles, in the order that they are painted.
const (
	Backdrop Role = iota // may be written over: a grid, a block's fill
	Guide                // is avoided where there is room, and otherwise broken
	Data                 // is never written over
	Label
)

// Ink is how a path is painted. A zero colour paints nothing.
type Ink struct {
	Stroke, Fill theme.Color
	Width        float64
	// Dash is in line widths.
	Dash []float64
}

// Mark is a path, or a line of text.
type Mark struct {
	Cue
	Role Role
	// Name identifies the mark in tests.
	Name string

	Path   []Point
	Closed bool
	Ink
	// dashOffset is how far along a longer line the path begins.
	dashOffset float64

	Text string
	Style
	Box Box
	// Upright text reads from the bottom up.
	Upright bool

	// Picture, if set, fills Box. Path is then that box's corners.
	Picture *picture.Picture
}

// Cue says in which views a mark is seen.
type Cue struct {
	From record.Time
	// Lane is the mark's place among the lanes shown, from 1, or 0 for none.
	Lane int
	// Along, if set, cuts the mark off at the view's time on this axis.
	Along *Axis
}

// Axis maps a time range to a range of x.
type Axis struct {
	From, To    record.Time
	Left, Right float64
	// Slack is how far right of its time a mark may have been shifted.
	Slack float64
}

// X returns where a time is, or the nearer end if it is outside.
func (a *Axis) X(t record.Time) float64 {
	return a.Left + (a.Right-a.Left)*float64(min(max(t, a.From), a.To)-a.From)/float64(a.To-a.From)
}

// Time returns the time at some x.
func (a *Axis) Time(x float64) record.Time { return a.From + a.Span(x-a.Left) }

// Span returns how much time a width stands for.
func (a *Axis) Span(width float64) record.Time {
	return record.Time(math.Ceil(float64(a.To-a.From) * width / (a.Right - a.Left)))
}

// View is a scene up to a time, with its first few lanes.
type View struct {
	*Scene
	Until record.Time
	Lanes int
	// Subtitle has labels that only this view shows. An animation pauses on a view that has them.
	Subtitle []Mark
	// Hold is how long an animation shows the view.
	Hold time.Duration
}

// Whole returns the view of everything.
func (s *Scene) Whole() View { return View{Scene: s, Until: record.Never, Lanes: math.MaxInt} }

// Visible returns the marks of a view in the order of painting, cut to its time.
func (v View) Visible() []Mark {
	var marks []Mark
	for role := Backdrop; role <= Label; role++ {
		for _, m := range v.Marks {
			if m.Role != role || !v.shows(&m) {
				continue
			}
			if m.Along != nil && v.Until < m.Along.To {
				m.Path = cut(m.Path, m.Closed, m.Along.X(v.Until)+m.Along.Slack)
				if len(m.Path) < 2 {
					continue
				}
			}
			if role == Guide {
				marks = append(marks, v.aroundLabels(m)...)
			} else {
				marks = append(marks, m)
			}
		}
	}
	return append(marks, v.Subtitle...)
}

func (v View) shows(m *Mark) bool { return m.From <= v.Until && m.Lane <= v.Lanes }

// aroundLabels breaks an upright guide where it would strike through a label.
// Painting paper behind the label instead would show on a transparent page.
func (v View) aroundLabels(guide Mark) []Mark {
	const clearance = 5
	if len(guide.Path) != 2 || guide.Path[0].X != guide.Path[1].X {
		return []Mark{guide}
	}
	var gaps []Box
	for i := range v.Marks {
		if m := &v.Marks[i]; m.Role == Label && v.shows(m) && guide.Touches(m.Box.Grow(clearance)) {
			gaps = append(gaps, m.Box.Grow(clearance))
		}
	}
	slices.SortFunc(gaps, func(a, b Box) int { return cmp.Compare(a.Top, b.Top) })
	x, top, bottom := guide.Path[0].X, min(guide.Path[0].Y, guide.Path[1].Y), max(guide.Path[0].Y, guide.Path[1].Y)
	var pieces []Mark
	for _, gap := range append(gaps, Box{Top: bottom}) {
		if gap.Top > top {
			guide.Path = []Point{{x, top}, {x, gap.Top}}
			pieces = append(pieces, guide)
		}
		top = max(top, gap.Bottom)
	}
	return pieces
}

// Pen adds marks to a scene, all with one cue, role and name.
type Pen struct {
	scene *Scene
	mark  Mark
}

// Pen returns a pen for data that is seen in every view.
func (s *Scene) Pen() Pen { return Pen{s, Mark{Role: Data}} }

// From returns a pen whose marks appear at a time.
func (p Pen) From(t record.Time) Pen {
	p.mark.From = t
	return p
}

// InLane returns a pen whose marks belong to the nth lane shown, from 1.
func (p Pen) InLane(n int) Pen {
	p.mark.Lane = n
	return p
}

// Along returns a pen whose paths grow along an axis.
func (p Pen) Along(a *Axis) Pen {
	p.mark.Along = a
	return p
}

// As returns a pen whose paths have a role.
func (p Pen) As(role Role) Pen {
	p.mark.Role = role
	return p
}

// Named returns a pen whose marks have a name.
func (p Pen) Named(name string) Pen {
	p.mark.Name = name
	return p
}

// Line adds an open path.
func (p Pen) Line(ink Ink, path ...Point) {
	p.mark.Ink, p.mark.Path = ink, path
	p.scene.Marks = append(p.scene.Marks, p.mark)
}

// Shape adds a closed path.
func (p Pen) Shape(ink Ink, path ...Point) {
	p.mark.Closed = true
	p.Line(ink, path...)
}

// Picture adds a picture, as large as fits a box, and returns the part of the box that it covers.
func (p Pen) Picture(image *picture.Picture, room Box, align Align) Box {
	height := min(room.Height(), room.Width()/image.Aspect())
	width := height * image.Aspect()
	left, top := room.Left+(room.Width()-width)*float64(align), room.Centre().Y-height/2
	p.mark.Picture, p.mark.Box = image, Box{left, top, left + width, top + height}
	p.Shape(Ink{}, p.mark.Box.Corners()...)
	return p.mark.Box
}
