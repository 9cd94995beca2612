package diagram

import (
	"image"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
)

// content is what a cell holds. Nothing is drawn over a cell that holds something later in this list.
type content int

const (
	blank content = iota
	// interior is an empty cell inside a box.
	interior
	border
	line
	// heading is the border in which a title stands.
	heading
	text
)

type cell struct {
	// glyph is empty in the second cell of a wide character.
	glyph string
	style term.Style
	holds content
	// joins are the sides by which an arrow leaves the cell.
	joins sides
}

type grid struct {
	bounds image.Rectangle
	cells  []cell
	// outside takes what is drawn beyond the bounds.
	outside cell
}

func newGrid(columns, rows int) *grid {
	return &grid{bounds: image.Rect(0, 0, columns, rows), cells: slices.Repeat([]cell{{glyph: " "}}, columns*rows)}
}

func (g *grid) at(p image.Point) *cell {
	if !p.In(g.bounds) {
		g.outside = cell{holds: text}
		return &g.outside
	}
	return &g.cells[p.Y*g.bounds.Dx()+p.X]
}

// put draws a character that is one cell wide, unless the cell holds text or something more important.
func (g *grid) put(p image.Point, glyph string, style term.Style, holds content) {
	if c := g.at(p); c.holds <= holds && c.holds != text {
		c.glyph, c.style, c.holds = glyph, style, holds
	}
}

// write draws spans from a cell on, with a space between them, and cuts them short at a width. It stops at any
// text that is already there, and returns the width used.
func (g *grid) write(p image.Point, width int, spans ...Span) (used int) {
	for x := range max(width, 0) {
		if g.at(p.Add(image.Pt(x, 0))).holds == text {
			width = x
			break
		}
	}
	for i, s := range spans {
		rest, room := s.Text, width-used
		if i > 0 {
			rest = " " + rest
		}
		if room < min(term.Width(rest), 4) && i > 0 || room <= 0 {
			break
		}
		if term.Width(rest) > room {
			rest, _ = term.Cut(rest, room-1)
			rest += "…"
		}
		for rest != "" {
			var glyph string
			glyph, rest = term.Cut(rest, 1)
			columns := term.Width(glyph)
			if used+columns > width {
				return used
			}
			for range columns {
				*g.at(p.Add(image.Pt(used, 0))) = cell{glyph: glyph, style: s.Style, holds: text}
				glyph, used = "", used+1
			}
		}
	}
	return used
}

func widthOf(spans []Span) int {
	width := max(len(spans)-1, 0)
	for _, s := range spans {
		width += term.Width(s.Text)
	}
	return width
}

// spans returns the rows, in runs of one style.
func (g *grid) spans() (rows [][]Span) {
	for cells := range slices.Chunk(g.cells, max(g.bounds.Dx(), 1)) {
		var row []Span
		for len(cells) > 0 {
			var b strings.Builder
			style := cells[0].style
			for ; len(cells) > 0 && cells[0].style == style; cells = cells[1:] {
				b.WriteString(cells[0].glyph)
			}
			row = append(row, Span{style, b.String()})
		}
		rows = append(rows, row)
	}
	return rows
}
