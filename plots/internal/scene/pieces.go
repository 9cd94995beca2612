package scene

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// piecewise is a raster canvas that strokes a long path in short pieces. The rasterizer keeps a list
// of cells for each row of pixels, and searches it from the left for every cell that it touches. So
// the cost of one path grows with the square of its corners, and a noisy line takes a quarter of a second.
type piecewise struct {
	vg.Canvas
	dashes []vg.Length
}

// pieceLength is the number of points in a piece.
const pieceLength = 16

func (c *piecewise) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.dashes = dashes
	c.Canvas.SetLineDash(dashes, offset)
}

// Stroke takes a path of straight lines. Each piece begins with the last line of the one before, so that every corner is joined.
func (c *piecewise) Stroke(path vg.Path) {
	if len(path) <= 4*pieceLength || path[len(path)-1].Type == vg.CloseComp {
		c.Canvas.Stroke(path)
		return
	}
	var piece vg.Path
	var travelled vg.Length
	for ; len(path) > 2; path = path[len(piece)-2:] {
		piece = append(piece[:0], path[:min(pieceLength, len(path))]...)
		piece[0].Type = vg.MoveComp
		c.Canvas.SetLineDash(c.dashes, travelled)
		c.Canvas.Stroke(piece)
		for i := 1; i < len(piece)-1; i++ {
			step := piece[i].Pos.Sub(piece[i-1].Pos)
			travelled += vg.Length(math.Hypot(float64(step.X), float64(step.Y)))
		}
	}
}
