package chart

import (
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/record"
)

// A Braille cell is two dots wide and four high. The setpoint takes only left
// dots, which is how IsOutput tells the two apart.
const (
	noDots    = '⠀'
	dotsHigh  = 4
	rightDots = 0xb8
)

// dotBits are a cell's dots: left and right, from the bottom.
var dotBits = [2][dotsHigh]rune{{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}}

// The marks of an output that is off the chart.
const (
	above = '↑'
	below = '↓'
)

func isBraille(cell rune) bool { return cell >= noDots && cell <= noDots+0xff }

func (g grid) dot(x, side, y int) {
	cell := &g.row(y / dotsHigh).Cells[x]
	if *cell == ' ' {
		*cell = noDots
	}
	*cell |= dotBits[side][y%dotsHigh]
}

func (c *Chart) topDot() int { return c.rows*dotsHigh - 1 }

// dotRow returns the row of dots that a value is nearest to.
func (c *Chart) dotRow(value float64) int {
	if c.highest == c.least {
		return 0
	}
	return int(math.Round(min(max((value-c.least)/(c.highest-c.least), 0), 1) * float64(c.topDot())))
}

// dotBeside is like dotRow, but a value that has not settled is never drawn on its setpoint's row, and a settled
// value is drawn on that row unless it is a whole dot away. So a small offset or cycle is visible, and a rounding
// error is not.
func (c *Chart) dotBeside(value float64, setpoint record.Series, at record.Time) int {
	y, off := c.dotRow(value), value-setpoint.At(at)
	switch want := c.dotRow(setpoint.At(at)); {
	case setpoint == nil || c.band == 0:
		return y
	case math.Abs(off) <= min(c.band, c.perDot()):
		return want
	case y == want:
		return min(max(y+int(math.Copysign(1, off)), 0), c.topDot())
	default:
		return y
	}
}

func (c *Chart) perDot() float64 { return (c.highest - c.least) / float64(c.topDot()) }

// drawSparse draws a setpoint as a dot in every other cell, and in every third row of a jump.
func (c *Chart) drawSparse(g grid, setpoint record.Series, end record.Time) {
	if setpoint == nil {
		return
	}
	before := c.dotRow(setpoint[0].Value)
	for x, span := range c.spans(end) {
		least, highest := setpoint.Range(span.From, span.To)
		after := c.dotRow(setpoint.At(span.To))
		low, high := min(c.dotRow(least), before), max(c.dotRow(highest), before)
		for y := high; y > low && high-low > dotsHigh; y -= 3 {
			g.dot(x, 0, y)
		}
		before = after
		if x%2 == 0 {
			g.dot(x, 0, after)
		}
	}
}

// drawCurve draws the output in dots. Each column of dots spans the extremes of its time range, so an oscillation
// too fast to draw appears as a solid band and is not aliased to a slower one.
func (c *Chart) drawCurve(g grid, output, setpoint record.Series, end record.Time) {
	before := c.dotBeside(output[0].Value, setpoint, 0)
	for x, span := range c.spans(end) {
		from, to := c.Span(x)
		middle := min(from+(to-from)/2, span.To)
		for side, half := range []record.Stretch{{From: from, To: middle}, {From: min(middle+1, span.To), To: span.To}} {
			least, highest := output.Range(half.From, half.To)
			after := c.dotBeside(output.At(half.To), setpoint, half.To)
			low, high := min(c.dotBeside(least, setpoint, half.To), before), max(c.dotBeside(highest, setpoint, half.To), before)
			if low == before && after > before { // the previous column has that dot, and a slope should be one dot thick
				low++
			} else if high == before && after < before {
				high--
			}
			for y := low; y <= high && least <= c.highest && highest >= c.least; y++ {
				g.dot(x, side, y)
			}
			before = after
		}
		least, highest := output.Range(span.From, span.To)
		if highest > c.highest {
			g.row(c.rows - 1).Cells[x] = above
		}
		if least < c.least {
			g.row(0).Cells[x] = below
		}
	}
}

// curveLabels returns a lane's labels by row: its initial value, extremes, final value and setpoint. If two labels
// share a row, the later label wins.
func (c *Chart) curveLabels(output, setpoint record.Series, end record.Time) map[int]string {
	labels := map[int]string{}
	least, highest := output.Range(0, end)
	values := c.labelValues(output, setpoint, end)
	if setpoint != nil { // an overshoot is more informative than the final value
		requested := extentOf(setpoint, end).with(extentOf(output[:1], 0))
		values = slices.Concat(values, slices.DeleteFunc([]float64{least, highest}, requested.has), []float64{setpoint.At(end)})
	}
	for _, v := range values {
		if want := setpoint.At(end); setpoint != nil && math.Abs(v-want) < c.band {
			v = want
		}
		if v >= c.least && v <= c.highest {
			labels[c.dotBeside(v, setpoint, end)/dotsHigh] = c.label(c.rounded(v))
		}
	}
	if highest > c.highest {
		labels[c.rows-1] = string(above) + c.extreme(highest)
	}
	if least < c.least {
		labels[0] = string(below) + c.extreme(least)
	}
	return labels
}

// rounded drops what is too small to matter on this scale: -0.000179 is 0.
func (c *Chart) rounded(v float64) float64 {
	if math.Abs(v) < (c.highest-c.least)/1000 {
		return 0
	}
	return v
}

func (c *Chart) extreme(v float64) string {
	switch {
	case v >= record.Diverged:
		return "∞"
	case v <= -record.Diverged:
		return "-∞"
	case math.Abs(v) >= 1e5:
		return strconv.FormatFloat(v, 'e', 0, 64)
	default:
		return c.label(v)
	}
}
