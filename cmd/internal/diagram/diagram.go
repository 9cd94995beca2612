// Package diagram draws a picture of package cluster in a terminal's cells.
//
// Columns are the picture's, to scale. Rows cannot be, because a terminal has fewer of them than a picture has lines
// of text. So each box keeps its contents in order and near their places, and says less when rows are short. Arrows
// then join the boxes where they ended up.
//
//	tree.go     the boxes and their lines, and the columns that each gets
//	arrange.go  which rows each box and line gets
//	boxes.go    frames, marks and text
//	arrows.go   arrows, partitions, and what travels along them
//	grid.go     the cells
//
// This package is not a stable API.
package diagram

import (
	"image"
	"math"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots/cluster"
)

// Legend explains the marks, none of which depends on colour.
var Legend = []string{
	"On the map: ● running, ◐ starting, ○ waiting, × stopping, ! unhealthy, ★ leader.",
	"In the cache, ? is a missing object, and ≠ is one that is out of date.",
	"◆ is an event or a call in flight, ◇ one that arrived, and ✗ one that was lost.",
	"╳ is a partition, and a dotted arrow is a connection with no traffic.",
}

// Span is a piece of a row in one style.
type Span struct {
	Style term.Style
	Text  string
}

// drawing is a picture that is being drawn.
type drawing struct {
	*grid
	picture *cluster.Picture
	// root holds the boxes that have no parent.
	root  *item
	boxes map[string]*item
}

// Draw returns the rows of a picture. Each is exactly as wide as asked.
func Draw(p *cluster.Picture, columns, rows int) [][]Span {
	d := &drawing{grid: newGrid(columns, rows), picture: p}
	d.buildTree()
	d.arrange(d.root, d.bounds)
	d.drawContents(d.root)
	d.drawArrows()
	return d.spans()
}

func (d *drawing) column(x float64) int {
	return int(math.Round(x * float64(d.bounds.Dx()) / d.picture.Width))
}

// cellAt returns the cell of a point, by the innermost box that holds it, or else by a box that is close by.
func (d *drawing) cellAt(p cluster.Point) image.Point {
	inner, least := d.root, 16.0
	for i := range d.picture.Boxes {
		b := &d.picture.Boxes[i]
		distance := max(b.X-p.X, p.X-b.X-b.W, b.Y-p.Y, p.Y-b.Y-b.H, 0)
		if it := d.boxes[b.ID]; !it.cells.Empty() && (distance == 0 || distance < least && it.parent == d.root) {
			inner, least = it, distance
		}
	}
	return image.Pt(min(d.column(p.X), d.bounds.Max.X-1), inner.rowAt(p.Y))
}

func styleOf(tone cluster.Tone, bold bool) term.Style {
	switch {
	case tone == cluster.Alarm:
		return term.Bad
	case tone == cluster.Notice:
		return term.Warn
	case tone == cluster.Good:
		return term.Good
	case tone == cluster.Calm:
		return term.Accent
	case tone == cluster.Muted || tone == cluster.Paper && !bold:
		return term.Dim
	case bold:
		return term.Bold
	default:
		return term.Plain
	}
}

func spanOf(t cluster.Text) Span { return Span{styleOf(t.Tone, t.Bold), term.Clean(t.Text)} }
