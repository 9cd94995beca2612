package scene

import (
	"math"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// Stroke returns the ink of a line.
func Stroke(c theme.Color, width float64, dash ...float64) Ink {
	return Ink{Stroke: c, Width: width, Dash: dash}
}

// Fill returns the ink of a shape with no outline.
func Fill(c theme.Color) Ink { return Ink{Fill: c} }

// Rect adds a rectangle.
func (p Pen) Rect(ink Ink, b Box) { p.Shape(ink, b.Corners()...) }

// Rounded returns a box with round corners, as a path.
func Rounded(b Box, radius float64) []Point {
	var path []Point
	for i, centre := range b.Grow(-radius).Corners() {
		for step := range 7 {
			angle := math.Pi * (1 + float64(i)/2 + float64(step)/12)
			path = append(path, Point{centre.X + radius*math.Cos(angle), centre.Y + radius*math.Sin(angle)})
		}
	}
	return path
}

// Circle returns a circle as a path.
func Circle(centre Point, radius float64) []Point { return ring(centre, 32, 0, radius) }

// ring returns n points around a centre. The first is rotated from the top by the fraction turn of a circle, and the
// points use the radii in rotation.
func ring(centre Point, n int, turn float64, radii ...float64) []Point {
	path := make([]Point, n)
	for i := range path {
		angle, radius := 2*math.Pi*(turn+float64(i)/float64(n)), radii[i%len(radii)]
		path[i] = Point{centre.X + radius*math.Sin(angle), centre.Y - radius*math.Cos(angle)}
	}
	return path
}

// Marker adds a lane's marker, with a border in the background colour so that it stands out from lines.
func (p Pen) Marker(look theme.Lane, at Point, radius float64) {
	var path []Point
	switch look.Marker {
	case theme.Square:
		path = ring(at, 4, 0.125, 1.25*radius)
	case theme.Triangle:
		path = ring(at, 3, 0, 1.4*radius)
	case theme.Diamond:
		path = ring(at, 4, 0, 1.3*radius)
	case theme.Wedge:
		path = ring(at, 3, 0.5, 1.4*radius)
	case theme.Plus:
		path = ring(at, 8, 0, 1.5*radius, 0.6*radius)
	case theme.Star:
		path = ring(at, 10, 0, 1.45*radius, 0.7*radius)
	case theme.Hexagon:
		path = ring(at, 6, 0, 1.15*radius)
	default:
		path = Circle(at, radius)
	}
	p.Shape(Ink{Fill: look.Color, Stroke: p.scene.Theme.Paper, Width: radius / 7}, path...)
}

// Arrow adds a path with a head at its last point.
func (p Pen) Arrow(ink Ink, path ...Point) {
	from, tip := path[len(path)-2], path[len(path)-1]
	length, head := math.Hypot(tip.X-from.X, tip.Y-from.Y), 9+2.6*ink.Width
	if length == 0 {
		return
	}
	dx, dy := (tip.X-from.X)/length, (tip.Y-from.Y)/length
	base := Point{tip.X - dx*head, tip.Y - dy*head}
	p.Line(ink, append(path[:len(path)-1:len(path)-1], Point{base.X + dx, base.Y + dy})...)
	half := 0.42 * head
	p.Shape(Fill(ink.Stroke), tip, Point{base.X - dy*half, base.Y + dx*half}, Point{base.X + dy*half, base.Y - dx*half})
}

// Cross adds an X.
func (p Pen) Cross(ink Ink, at Point, radius float64) {
	corners := Box{at.X, at.Y, at.X, at.Y}.Grow(radius).Corners()
	p.Line(ink, corners[0], corners[2])
	p.Line(ink, corners[1], corners[3])
}

// Hatch fills a box with lines that rise to the right, pitch apart. The lines are aligned to the page, so the
// hatching of adjacent boxes joins up.
func (p Pen) Hatch(ink Ink, b Box, pitch float64) {
	for sum := math.Ceil((b.Left+b.Top)/pitch) * pitch; sum < b.Right+b.Bottom; sum += pitch {
		from, to := max(b.Left, sum-b.Bottom), min(b.Right, sum-b.Top)
		p.Line(ink, Point{from, sum - from}, Point{to, sum - to})
	}
}
