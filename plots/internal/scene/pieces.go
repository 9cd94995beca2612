package scene

import "math"

// pieceLength is the number of points in a piece of a long line.
const pieceLength = 16

// appendPieces appends a mark, in short pieces if it is a long line. The rasterizer keeps a list of cells for each
// row of pixels, and searches it from the left for every cell that it touches. So the cost of one path grows with
// the square of its corners, and a noisy line takes a quarter of a second.
//
// Each piece begins with the last segment of the one before, so that every corner is joined.
func appendPieces(pieces []Mark, m Mark) []Mark {
	if len(m.Path) <= 4*pieceLength || m.Closed || m.Fill.A != 0 {
		return append(pieces, m)
	}
	for rest := m.Path; len(rest) > 2; rest = rest[len(m.Path)-2:] {
		m.Path = rest[:min(pieceLength, len(rest))]
		pieces = append(pieces, m)
		for i := 1; i < len(m.Path)-1; i++ {
			m.dashOffset += math.Hypot(m.Path[i].X-m.Path[i-1].X, m.Path[i].Y-m.Path[i-1].Y)
		}
	}
	return pieces
}

// appendStrips appends a filled shape as the parts of it in the columns from first up to last, each of which has
// the given width. The strips join without a seam if the columns' edges are those of pixels.
func appendStrips(strips []Mark, m Mark, width float64, first, last int) []Mark {
	if len(m.Path) < 3 {
		return strips
	}
	if last-first <= 1 {
		return append(strips, m)
	}
	middle, left, right := (first+last)/2, m, m
	left.Path, right.Path = splitPolygon(m.Path, float64(middle)*width)
	strips = appendStrips(strips, left, width, first, middle)
	return appendStrips(strips, right, width, middle, last)
}

// splitPolygon returns the parts of a polygon on each side of a vertical line.
func splitPolygon(path []Point, x float64) (left, right []Point) {
	from := path[len(path)-1]
	for _, to := range path {
		if (from.X < x) != (to.X < x) {
			crossing := Point{x, from.Y + (to.Y-from.Y)*(x-from.X)/(to.X-from.X)}
			left, right = append(left, crossing), append(right, crossing)
		}
		if to.X < x {
			left = append(left, to)
		} else {
			right = append(right, to)
		}
		from = to
	}
	return left, right
}

func boundsOf(path []Point) Box {
	b := Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, p := range path {
		b = Box{min(b.Left, p.X), min(b.Top, p.Y), max(b.Right, p.X), max(b.Bottom, p.Y)}
	}
	return b
}
