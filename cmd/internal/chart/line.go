package chart

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// levelRow returns the row of a value on the scale of a line.
func (c *Chart) levelRow(value float64) int {
	if c.highest == c.least {
		return 0
	}
	row := int(math.Round((value - c.least) / (c.highest - c.least) * float64(c.rows-1)))
	if c.unit.IsShare() && value > c.least && value < c.highest { // a share near 0 or 1 must not look like exactly 0 or 1
		return min(max(row, 1), c.rows-2)
	}
	return row
}

// rowBeside is like levelRow, but never puts a value on the row of a setpoint
// that it misses: on a coarse scale, 99 of 100 must not look right.
func (c *Chart) rowBeside(value float64, setpoint record.Series, at record.Time) int {
	row, want := c.levelRow(value), setpoint.At(at)
	switch {
	case setpoint == nil || row != c.levelRow(want) || value == want:
		return row
	case value > want:
		return row + 1
	default:
		return row - 1
	}
}

// drawSetpoint draws a dotted line, for the output to be drawn over.
func (c *Chart) drawSetpoint(g grid, setpoint record.Series, end record.Time) {
	if setpoint == nil {
		return
	}
	before := c.row(setpoint[0].Value)
	for x, span := range c.spans(end) {
		after := c.row(setpoint.At(span.To))
		for y := min(before, after); y <= max(before, after); y++ {
			g.row(y).Cells[x] = '┆'
		}
		g.row(after).Cells[x], before = '┄', after
	}
}

// drawLine draws a heavy line. A column shows the extremes of its time, so that
// no brief spike is lost.
func (c *Chart) drawLine(g grid, output, setpoint record.Series, end record.Time) {
	before := c.levelRow(output[0].Value)
	if setpoint != nil {
		before = c.rowBeside(output[0].Value, setpoint[:1], 0)
	}
	g.row(before).Label = c.label(output[0].Value)
	for x, span := range c.spans(end) {
		from, to := span.From, span.To
		least, highest := output.Range(from, to)
		low, high, after := c.rowBeside(least, setpoint, to), c.rowBeside(highest, setpoint, to), c.rowBeside(output.At(to), setpoint, to)
		if least == output.At(from-1) || from == 0 && least == output[0].Value {
			low = min(before, after)
		}
		if highest == output.At(from-1) || from == 0 && highest == output[0].Value {
			high = max(before, after)
		}
		low, high = min(low, before, after), max(high, before, after)
		for y := low; y <= high; y++ {
			g.row(y).Cells[x] = junctionRune(y == before, y == after, y < high, y > low)
		}
		before = after
	}
}

// labelLine labels rows with the values that the lane reached on them.
func (c *Chart) labelLine(g grid, output, setpoint record.Series, end record.Time) {
	for _, v := range c.labelValues(output, setpoint, end) {
		if line := g.row(c.rowBeside(v, setpoint, end)); !blank(*line) {
			line.Label = c.label(v)
		}
	}
	for n := 0.0; n <= c.highest-c.least && c.whole && c.highest-c.least < float64(c.rows); n++ { // there is a row for each level
		g.row(c.levelRow(c.least + n)).Label = c.label(c.least + n)
	}
}

// junctionRune returns the box-drawing character whose lines leave a cell in the given directions.
func junctionRune(left, right, up, down bool) rune {
	i := 0
	for bit, set := range []bool{left, right, up, down} {
		if set {
			i |= 1 << bit
		}
	}
	return []rune(" ╸╺━╹┛┗┻╻┓┏┳┃┫┣╋")[i]
}
