package plots

import (
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// markWidth is the width of a verdict's mark, as a multiple of the font size beside it.
const markWidth = 0.9

// mark draws a lane's verdict to the right of a point, and returns the x at which it ends. In a build it comes last.
func (f *figure) mark(l *record.Lane, at scene.Point, size float64) float64 {
	pen := f.penFor(l).From(record.Never).Named("verdict " + l.Name + " " + string(l.Summary.Verdict))
	f.drawMark(pen, l.Summary.Verdict, scene.Pt(at.X+markWidth*size/2, at.Y), markWidth*size/2)
	return at.X + markWidth*size
}

// drawMark draws ✓, ! or ✗ as strokes on a disc, because the font has no tick or cross. The shapes can be told apart
// without colour.
func (f *figure) drawMark(pen scene.Pen, v record.Verdict, at scene.Point, radius float64) {
	pt := func(x, y float64) scene.Point { return scene.Pt(at.X+x*radius, at.Y+y*radius) }
	stroke := scene.Stroke(f.ink.Paper, 0.27*radius)
	pen.Shape(scene.Fill(f.ink.Mark(v)), scene.Circle(at, radius)...)
	switch v {
	case record.Failed:
		pen.Cross(stroke, at, 0.42*radius)
	case record.Degraded:
		pen.Line(stroke, pt(0, -0.62), pt(0, 0.16))
		pen.Shape(scene.Fill(f.ink.Paper), scene.Circle(pt(0, 0.54), 0.17*radius)...)
	default:
		pen.Line(stroke, pt(-0.5, 0.02), pt(-0.14, 0.4), pt(0.5, -0.38))
	}
}

// laneName writes a lane's name within a width, and its verdict if the figure shows how it ended.
func (f *figure) laneName(l *record.Lane, size float64, at scene.Point, width float64) {
	f.laneNameWith("", l, size, at, width)
}

// laneNameWith is like laneName, with a suffix between the name and the verdict. It returns the x at which they end.
func (f *figure) laneNameWith(suffix string, l *record.Lane, size float64, at scene.Point, width float64) float64 {
	st := f.bold(size, f.laneStyle(l).Color)
	right := f.penFor(l).Named("lane").Text(st, at, scene.Left, st.FitName(l.Name, width-markRoom(size))+suffix).Right
	if !f.showsOutcome(l) {
		return right
	}
	return f.mark(l, scene.Pt(right+0.25*size, at.Y), 0.85*size)
}

// markRoom is what a mark adds to the width of a name.
func markRoom(size float64) float64 { return (0.25 + 0.85*markWidth) * size }
