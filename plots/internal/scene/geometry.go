package scene

import "slices"

// Point is a position in a scene.
type Point struct{ X, Y float64 }

// Pt returns a point.
func Pt(x, y float64) Point { return Point{x, y} }

// Box is a rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width returns the box's width.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height returns the box's height.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Centre returns the box's middle.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Grow returns the box with a margin on each side.
func (b Box) Grow(by float64) Box { return Box{b.Left - by, b.Top - by, b.Right + by, b.Bottom + by} }

// Corners returns the box as a path.
func (b Box) Corners() []Point {
	return []Point{{b.Left, b.Top}, {b.Right, b.Top}, {b.Right, b.Bottom}, {b.Left, b.Bottom}}
}

// Holds reports whether another box is wholly inside.
func (b Box) Holds(o Box) bool {
	return o.Left >= b.Left && o.Right <= b.Right && o.Top >= b.Top && o.Bottom <= b.Bottom
}

func (b Box) overlaps(o Box) bool {
	return b.Left < o.Right && o.Left < b.Right && b.Top < o.Bottom && o.Top < b.Bottom
}

// crossedBy reports whether a segment passes through the box, by narrowing the
// part of it that is between each pair of sides.
func (b Box) crossedBy(from, to Point) bool {
	enter, leave := 0.0, 1.0
	for _, axis := range [][4]float64{{from.X, to.X, b.Left, b.Right}, {from.Y, to.Y, b.Top, b.Bottom}} {
		start, run, low, high := axis[0], axis[1]-axis[0], axis[2], axis[3]
		if run == 0 {
			if start <= low || start >= high {
				return false
			}
			continue
		}
		a, z := (low-start)/run, (high-start)/run
		enter, leave = max(enter, min(a, z)), min(leave, max(a, z))
	}
	return enter < leave
}

// Touches reports whether any of a mark's ink falls in a box.
func (m *Mark) Touches(b Box) bool {
	if m.Role == Label {
		return m.Box.overlaps(b)
	}
	around, inside, c := b.Grow(m.Width/2), false, b.Centre()
	for i, to := range m.Path {
		if i == 0 && !m.Closed {
			continue
		}
		from := m.Path[(i+len(m.Path)-1)%len(m.Path)]
		if around.crossedBy(from, to) {
			return true
		}
		if (from.Y > c.Y) != (to.Y > c.Y) && c.X < from.X+(to.X-from.X)*(c.Y-from.Y)/(to.Y-from.Y) {
			inside = !inside
		}
	}
	return inside && m.Closed && m.Fill.A != 0
}

// Free reports whether a box is clear of every mark whose role is least or higher.
func (s *Scene) Free(b Box, least Role) bool {
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Role >= least && m.Touches(b) {
			return false
		}
	}
	return true
}

// cut returns the part of a path that is left of a limit. An open path must run
// from left to right.
func cut(path []Point, closed bool, limit float64) []Point {
	past := slices.IndexFunc(path, func(p Point) bool { return p.X > limit })
	switch {
	case past < 0:
		return path
	case !slices.ContainsFunc(path, func(p Point) bool { return p.X < limit }) || past == 0 && !closed:
		return nil
	case closed:
		path = slices.Clone(path)
		for i := range path {
			path[i].X = min(path[i].X, limit)
		}
		return path
	}
	from, to := path[past-1], path[past]
	return append(slices.Clip(path[:past]), Point{limit, from.Y + (to.Y-from.Y)*(limit-from.X)/(to.X-from.X)})
}
