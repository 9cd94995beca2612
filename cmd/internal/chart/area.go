package chart

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// blocks are the characters that fill a cell from the bottom, in eighths.
var blocks = []rune(" ▁▂▃▄▅▆▇█")

const eighths = 8

// height returns how many eighths of a row a value fills. Only zero is drawn as empty, and only the top of the scale
// as full, so that a disk at 99% does not look full.
func (c *Chart) height(value float64) int {
	switch all := c.rows * eighths; {
	case value <= 0:
		return 0
	case value >= c.highest:
		return all
	default:
		return min(max(int(math.Round(value/c.highest*float64(all))), 1), all-1)
	}
}

// areaRow returns the row that a value's top edge is in.
func (c *Chart) areaRow(value float64) int { return max(c.height(value)-1, 0) / eighths }

// drawArea fills each column up to the highest value of its time.
func (c *Chart) drawArea(g grid, output record.Series, end record.Time) {
	for x, span := range c.spans(end) {
		_, highest := output.Range(span.From, span.To)
		g.row(0).Cells[x] = '_' // zero must look different from a lane that has ended
		for y, left := 0, c.height(highest); left > 0; y, left = y+1, left-eighths {
			g.row(y).Cells[x] = blocks[min(left, eighths)]
		}
	}
}

// labelArea labels the whole scale of a percentage, so that the headroom shows. For other units it labels the peak.
func (c *Chart) labelArea(g grid, output, setpoint record.Series, end record.Time) {
	values := []float64{0, c.highest}
	if !c.unit.IsPercent() {
		_, peak := output.Range(0, end)
		_, observed := c.observedRange(end)
		values = []float64{0, setpoint.At(end), max(observed, 0), peak}
	}
	for _, v := range values {
		g.row(c.areaRow(v)).Label = c.label(v)
	}
}
