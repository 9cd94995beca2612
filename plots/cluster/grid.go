package cluster

import (
	"math"
	"strconv"
)

const (
	padding    = 8
	cellGap    = 5
	lineHeight = 24
)

// round keeps one decimal, so that pictures are short as JSON.
func round(x float64) float64 { return math.Round(x*10) / 10 }

func (r Rect) right() float64  { return r.X + r.W }
func (r Rect) bottom() float64 { return r.Y + r.H }
func (r Rect) midX() float64   { return r.X + math.Floor(r.W/2) }
func (r Rect) midY() float64   { return r.Y + math.Floor(r.H/2) }

// form is how much a cell of a grid says.
type form int

const (
	bare     form = iota // only a colour
	named                // a name
	detailed             // a name, and lines below it
	enlarged             // the same, in larger type
)

// grid is an arrangement of equal cells. If it has too few for all its slots, a line below it counts the rest.
type grid struct {
	form           form
	columns, cells int
	w, h           float64
	overflows      bool
}

func (g grid) rows() int { return (g.cells + g.columns - 1) / g.columns }

func (g grid) height() float64 {
	height := max(float64(g.rows())*(g.h+cellGap)-cellGap, 0)
	if g.overflows {
		height += lineHeight
	}
	return height
}

// cell returns the place of a slot in the grid whose top left corner is at origin.
func (g grid) cell(origin Point, slot int) Rect {
	return Rect{origin.X + float64(slot%g.columns)*(g.w+cellGap), origin.Y + float64(slot/g.columns)*(g.h+cellGap), g.w, g.h}
}

// more returns the line that counts the things for which the grid has no cell.
func (g grid) more(origin Point, width float64, n int, tone Tone) Text {
	if n == 0 || !g.overflows {
		return Text{}
	}
	return plain(smallSize, tone).optional(origin.X, origin.Y+g.height()-lineHeight/2+2, width, strconv.Itoa(n)+" more", "+"+strconv.Itoa(n))
}

// textWidths are the widest name and the widest state of some things, at the least size.
type textWidths struct{ name, state float64 }

func (t *textWidths) include(name, state string) {
	t.name = max(t.name, bold(MinTextSize, Ink).width(name))
	t.state = max(t.state, plain(MinTextSize, Ink).width(state))
}

// The heights of cells.
const (
	bareSide       = 22
	namedHeight    = 30
	detailedHeight = 52
	largeHeight    = 66
	// cellInset is the room on each side of a cell's text.
	cellInset = 6
	// mostCells limits a grid, so that the cost of a picture does not grow with the run.
	mostCells = 120
)

// newGrid returns a grid with as many columns as fit a width, if each cell needs some least width.
func newGrid(f form, slots int, width, least, h float64) grid {
	columns := max(min(int((width+cellGap)/(math.Ceil(least)+cellGap)), slots), 1)
	g := grid{form: f, columns: columns, cells: min(slots, mostCells), h: h, overflows: slots > mostCells}
	g.w = math.Floor((width+cellGap)/float64(columns) - cellGap)
	return g
}

// grids returns the ways to arrange some slots in a width, from the one that says most to the smallest.
func grids(slots int, width float64, text textWidths) []grid {
	const roomy, spacious = 1.2, 1.5 // so that the text can be larger than the least size
	widest := max(text.name, text.state)
	tall := float64(detailedHeight)
	if text.state > width-2*cellInset {
		tall += smallSize + 3
	}
	var all []grid
	if text.state > 0 {
		if large := newGrid(detailed, slots, width, spacious*widest+2*cellInset, largeHeight); large.w >= roomy*widest+2*cellInset {
			large.form = enlarged
			all = append(all, large)
		}
		all = append(all, newGrid(detailed, slots, width, roomy*widest+2*cellInset, tall), newGrid(detailed, slots, width, widest+2*cellInset, tall))
	}
	all = append(all, newGrid(named, slots, width, roomy*text.name+2*cellInset, namedHeight), newGrid(named, slots, width, text.name+2*cellInset, namedHeight))
	g := newGrid(bare, slots, width, bareSide, bareSide)
	g.w = min(g.w, 2*bareSide)
	all = append(all, g)
	for rows := g.rows() - 2; rows > 0; rows-- {
		g.cells, g.overflows = rows*g.columns, true
		all = append(all, g)
	}
	return all
}

// share picks a layout for each of some sections, so that together they fit a height. Each section lists the heights
// of its layouts, best first. The tallest section gives way first. If the smallest layouts do not fit, the last
// sections are left out, and the result is shorter than the list.
func share(heights [][]float64, room, gap float64) []int {
	for n := len(heights); n > 0; n-- {
		chosen := make([]int, n)
		for {
			total, tallest, next := -gap, -1, 0
			for i, c := range chosen {
				total += heights[i][c] + gap
				smaller := c + 1
				for smaller < len(heights[i]) && heights[i][smaller] >= heights[i][c] {
					smaller++
				}
				if smaller < len(heights[i]) && (tallest < 0 || heights[i][c] > heights[tallest][chosen[tallest]]) {
					tallest, next = i, smaller
				}
			}
			if total <= room {
				return chosen
			}
			if tallest < 0 {
				break
			}
			chosen[tallest] = next
		}
	}
	return nil
}

func heightsOf(all []grid, extra float64) []float64 {
	heights := make([]float64, len(all))
	for i, g := range all {
		heights[i] = g.height() + extra
	}
	return heights
}

// label writes a name and a state in a cell, as far as its form has room for them.
func (g grid) label(b *Box, name string, nameTone, stateTone Tone, states ...string) {
	x, width := b.X+cellInset, b.W-2*cellInset
	switch g.form {
	case named:
		b.Title = centred(bold(bodySize, nameTone).line(x, b.midY(), width, name), width)
	case detailed:
		b.Title = bold(bodySize, nameTone).line(x, b.Y+16, width, name)
		b.Lines = plain(smallSize, stateTone).paragraph(x, b.Y+38, width, int(b.H-28)/(smallSize+3), states...)
	case enlarged:
		b.Title = bold(headingSize, nameTone).line(x, b.Y+20, width, name)
		b.Lines = plain(titleSize, stateTone).paragraph(x, b.Y+48, width, 1, states...)
	case bare:
	}
}
