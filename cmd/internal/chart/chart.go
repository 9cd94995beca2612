// Package chart draws a count against its setpoint in a terminal's cells: the
// count as a heavy line, and the setpoint dotted.
//
// This package is not a stable API.
package chart

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Chart is the frame that all the lanes of a run share.
type Chart struct {
	// Columns is the width, which the caller sets once it knows LabelWidth.
	Columns int

	end            record.Time
	rows           int
	least, highest float64
}

// New returns a frame for a run's output up to a time, at most so many rows high.
func New(r *record.Recording, until record.Time, rows int) *Chart {
	c := &Chart{end: r.Duration, least: math.Inf(1), highest: math.Inf(-1)}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		for _, signal := range []string{r.Output, r.Setpoint(r.Output)} {
			least, highest := r.Series(l, signal).Range(0, min(until, l.End))
			c.least, c.highest = min(c.least, least), max(c.highest, highest)
		}
	}
	c.rows = int(min(c.highest-c.least+1, float64(rows)))
	return c
}

// Stretch gives each unit as many whole rows as fit in so many.
func (c *Chart) Stretch(rows int) {
	if units := int(c.highest - c.least); units > 0 && units < rows {
		c.rows = (rows-1)/units*units + 1
	}
}

// LabelWidth returns the width of the widest row label.
func (c *Chart) LabelWidth() int { return len(record.Number(c.highest)) }

// Line is one row of a chart.
type Line struct {
	Label string
	Cells []rune
}

// IsOutput reports whether a cell is part of the output's line.
func IsOutput(cell rune) bool { return cell != ' ' && cell != '┄' && cell != '┆' }

func (c *Chart) row(value float64) int {
	if c.highest == c.least {
		return 0
	}
	return int(math.Round((value - c.least) / (c.highest - c.least) * float64(c.rows-1)))
}

// rowBeside is like row, but never puts a value on the row of a setpoint that
// it misses: on a coarse scale, 99 of 100 must not look right.
func (c *Chart) rowBeside(value, setpoint float64) int {
	row := c.row(value)
	switch {
	case row != c.row(setpoint) || value == setpoint:
		return row
	case value > setpoint:
		return row + 1
	default:
		return row - 1
	}
}

// Span returns the times that a column covers, ends included.
func (c *Chart) Span(column int) (from, to record.Time) {
	edge := func(i int) record.Time {
		return record.Time(math.Ceil(float64(c.end) * float64(i) / float64(c.Columns)))
	}
	if column == c.Columns-1 {
		return edge(column), c.end
	}
	return edge(column), max(edge(column+1)-1, edge(column))
}

// Column returns the column that a time falls in.
func (c *Chart) Column(t record.Time) int {
	return min(int(float64(t)/float64(c.end)*float64(c.Columns)), c.Columns-1)
}

// Draw returns a lane's lines, top first, without the rows that it leaves empty.
// A column shows the extremes of its time, so that no brief spike is lost.
func (c *Chart) Draw(output, setpoint record.Series, end record.Time) []Line {
	lines := make([]Line, c.rows+2) // with a spare row below and above, for rowBeside
	for i := range lines {
		lines[i].Cells = slices.Repeat([]rune{' '}, c.Columns)
	}
	label := func(row int, value float64) { lines[row+1].Label = record.Number(value) }
	wantBefore, before := c.row(setpoint[0].Value), c.rowBeside(output[0].Value, setpoint[0].Value)
	label(before, output[0].Value)
	for x := range c.Columns {
		from, to := c.Span(x)
		if from > end {
			break
		}
		to = min(to, end)
		want := setpoint.At(to)
		for y := min(wantBefore, c.row(want)); y <= max(wantBefore, c.row(want)); y++ {
			lines[y+1].Cells[x] = '┆'
		}
		wantBefore = c.row(want)
		lines[wantBefore+1].Cells[x] = '┄'

		least, highest := output.Range(from, to)
		low, high, after := c.rowBeside(least, want), c.rowBeside(highest, want), c.rowBeside(output.At(to), want)
		if least == output.At(from-1) || from == 0 && least == output[0].Value {
			low = min(before, after)
		}
		if highest == output.At(from-1) || from == 0 && highest == output[0].Value {
			high = max(before, after)
		}
		low, high = min(low, before, after), max(high, before, after)
		for y := low; y <= high; y++ {
			lines[y+1].Cells[x] = joint(y == before, y == after, y < high, y > low)
		}
		before = after
	}
	least, highest := output.Range(0, end)
	want := setpoint.At(end)
	wantLeast, wantHighest := setpoint.Range(0, end)
	for _, v := range []float64{wantLeast, wantHighest, least, highest, output.At(end), want} { // the later wins a shared row
		if row := c.rowBeside(v, want); !blank(lines[row+1]) {
			label(row, v)
		}
	}
	for v := c.least; v <= c.highest && c.highest-c.least < float64(c.rows); v++ { // there is a row for each Pod
		label(c.row(v), v)
	}
	for blank(lines[0]) {
		lines = lines[1:]
	}
	slices.Reverse(lines)
	for blank(lines[0]) {
		lines = lines[1:]
	}
	return lines
}

func blank(l Line) bool { return !slices.ContainsFunc(l.Cells, func(r rune) bool { return r != ' ' }) }

// joint returns the heavy line that leaves a cell in these directions.
func joint(left, right, up, down bool) rune {
	i := 0
	for bit, set := range []bool{left, right, up, down} {
		if set {
			i |= 1 << bit
		}
	}
	return []rune(" ╸╺━╹┛┗┻╻┓┏┳┃┫┣╋")[i]
}

// Axis returns the time axis, and the line of its labels.
func (c *Chart) Axis() (axis []rune, labels string) {
	axis = slices.Repeat([]rune{'─'}, c.Columns)
	for _, t := range record.Ticks(0, c.end, c.Columns/9) {
		x, text := c.Column(t), t.Exact()
		axis[x] = '┬'
		width := utf8.RuneCountInString(text)
		if at := min(max(x-(width-1)/2, 0), c.Columns+1-width); at == 0 || at > utf8.RuneCountInString(labels) {
			labels = term.Left(labels, at) + text
		}
	}
	return axis, labels
}
