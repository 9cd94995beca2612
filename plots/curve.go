package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// resolution is the smallest width at which a curve's detail can be seen.
const resolution = 4

// curve is a signal as it is drawn. It is a path of steps and, where the steps are too dense to see, solid blocks
// from the least to the greatest value.
type curve struct {
	path   []scene.Point
	blocks []scene.Box
	// If clipped is true, path runs along the edge of the scale wherever the signal is beyond it, and only parts is
	// drawn.
	clipped bool
	parts   [][]scene.Point
}

// visible returns the part of a series that an axis covers, thinned to the drawing resolution with every peak kept.
func visible(s record.Series, a *scene.Axis, end record.Time) record.Series {
	if end <= a.From {
		return nil
	}
	first := s.Index(a.From - 1)
	thin := s[first : s.Index(min(a.To, end))+1].Thin(a.Span(resolution))
	thin[0] = record.Point{At: a.From, Value: thin[0].Extend(a.From), Slope: thin[0].Slope}
	return thin
}

// trace returns the curve of a visible series.
func trace(s record.Series, a *scene.Axis, sc scale, end record.Time) curve {
	var corners []scene.Point
	for i, p := range s {
		until := min(a.To, end)
		if i+1 < len(s) {
			until = s[i+1].At
		}
		corners = append(corners, scene.Pt(a.X(p.At), sc.y(p.Value)), scene.Pt(a.X(until), sc.y(p.Extend(until))))
	}
	var c curve
	for i := 0; i < len(corners); {
		column, last := scene.Box{Left: corners[i].X, Top: corners[i].Y, Right: corners[i].X, Bottom: corners[i].Y}, i
		for j := i; j < len(corners) && corners[j].X < column.Left+resolution; j++ {
			column.Top, column.Right, column.Bottom, last = min(column.Top, corners[j].Y), corners[j].X, max(column.Bottom, corners[j].Y), j
		}
		from, to := corners[i], corners[last]
		if column.Top < min(from.Y, to.Y) || column.Bottom > max(from.Y, to.Y) {
			c.blocks = append(c.blocks, column)
		}
		c.add(from)
		c.add(scene.Pt(to.X, from.Y)) // steps too close to tell apart are drawn at the last, so none is early
		c.add(to)
		i = last + 1
	}
	return c
}

func (c *curve) add(p scene.Point) {
	switch n := len(c.path); {
	case n > 0 && c.path[n-1] == p:
	case n > 1 && c.path[n-1].Y == p.Y && c.path[n-2].Y == p.Y:
		c.path[n-1] = p
	default:
		c.path = append(c.path, p)
	}
}

// draw adds the curve. Its blocks are merged where they touch, so that a busy
// signal is a few shapes and not thousands.
func (c *curve) draw(pen scene.Pen, ink scene.Ink) {
	if len(c.path) < 2 {
		return
	}
	if !c.clipped {
		pen.Line(ink, c.path...)
	}
	for _, part := range c.parts {
		if len(part) > 1 {
			pen.Line(ink, part...)
		}
	}
	var top, bottom []scene.Point
	for i, b := range c.blocks {
		b = b.Grow(ink.Width / 2)
		top = append(top, scene.Pt(b.Left, b.Top), scene.Pt(b.Right, b.Top))
		bottom = append(bottom, scene.Pt(b.Left, b.Bottom), scene.Pt(b.Right, b.Bottom))
		if i+1 < len(c.blocks) && c.blocks[i+1].Left-ink.Width/2 <= b.Right {
			top[len(top)-1].X, bottom[len(bottom)-1].X = c.blocks[i+1].Left-ink.Width/2, c.blocks[i+1].Left-ink.Width/2
			continue
		}
		slices.Reverse(bottom)
		pen.Shape(scene.Fill(ink.Stroke), append(top, bottom...)...)
		top, bottom = nil, nil
	}
}

func (c *curve) length() (sum float64) {
	for i := 1; i < len(c.path); i++ {
		sum += math.Hypot(c.path[i].X-c.path[i-1].X, c.path[i].Y-c.path[i-1].Y)
	}
	return sum
}

// yAt returns where the curve is at x.
func (c *curve) yAt(x float64) float64 {
	for i := 1; i < len(c.path); i++ {
		if from, to := c.path[i-1], c.path[i]; to.X > x {
			return from.Y + (to.Y-from.Y)*max(x-from.X, 0)/max(to.X-from.X, 1e-9)
		}
	}
	return c.path[len(c.path)-1].Y
}

// clearOf returns the parts of the curve that do not run along any of the given lines.
func (c *curve) clearOf(lines []scene.Mark) []curve {
	const mostCorners = 200
	var parts []curve
	joined := false
	for i := 1; i < min(len(c.path), mostCorners); i++ {
		from, to, covered := c.path[i-1], c.path[i], 0
		for _, share := range []float64{0.25, 0.5, 0.75} {
			x, y := from.X+share*(to.X-from.X), from.Y+share*(to.Y-from.Y)
			around := scene.Box{Left: x, Top: y, Right: x, Bottom: y}.Grow(resolution)
			if slices.ContainsFunc(lines, func(m scene.Mark) bool { return m.Touches(around) }) {
				covered++
			}
		}
		switch {
		case covered > 1:
		case joined:
			parts[len(parts)-1].path = append(parts[len(parts)-1].path, to)
		default:
			parts = append(parts, curve{path: []scene.Point{from, to}})
		}
		joined = covered <= 1
	}
	return parts
}

// spots returns positions for a label just above and below the curve's horizontal segments, the longest segments
// first.
func (c *curve) spots(distance float64) []scene.Spot {
	var spots []scene.Spot
	for _, least := range []float64{240, 80, 10} {
		for i := 1; i < len(c.path); i++ {
			from, to := c.path[i-1], c.path[i]
			if from.Y != to.Y || to.X-from.X < least {
				continue
			}
			for _, y := range []float64{from.Y - distance, from.Y + distance} {
				spots = append(spots, scene.Centre.At((from.X+to.X)/2, y),
					scene.Right.At(to.X-16, y), scene.Left.At(from.X+16, y),
					scene.Centre.At((from.X+3*to.X)/4, y), scene.Centre.At((3*from.X+to.X)/4, y))
			}
		}
	}
	return spots[:min(len(spots), 120)]
}

// flanks returns positions for a label just right of the curve's falling steps.
func (c *curve) flanks() []scene.Spot {
	var spots []scene.Spot
	for i := 1; i < len(c.path) && len(spots) < 20; i++ {
		if from, to := c.path[i-1], c.path[i]; from.X == to.X && to.Y-from.Y > 2*bodySize {
			spots = append(spots, scene.Left.At(to.X+16, (from.Y+to.Y)/2))
		}
	}
	return spots
}
