// Package chart draws a run's output in a terminal's cells. A count or a share
// is a heavy line. A percentage, a size or a time is an area, whose blocks show
// a slope where a line could show only stairs. Anything else, and a count with
// many levels, is a curve of Braille dots, eight to a cell. A setpoint is a
// dotted line, and observed samples are dots.
//
// This package is not a stable API.
package chart

import (
	"math"
	"math/bits"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Chart holds the scale and the time axis that all the lanes of a run share.
type Chart struct {
	// Columns is the width, which the caller sets once it knows LabelWidth.
	Columns int
	// KeepsBlanks makes Draw keep the empty rows of a curve, so that every lane has the same height.
	KeepsBlanks bool

	run  *record.Recording
	unit record.Unit
	// whole is true if the line takes only integer values, and so needs no rows between them.
	whole            bool
	rows, labelWidth int
	least, highest   float64
	// curve is true if the output is drawn in Braille dots. A value within band of its setpoint is drawn on the
	// setpoint.
	curve bool
	band  float64
	// clipped means that some lane leaves the scale.
	clipped bool
	// troubles are the signals that are marked in an extra row below the chart.
	troubles []record.Signal
}

// maxLineLevels is the largest number of distinct levels at which a count is drawn as a line and not as a curve.
const maxLineLevels = 10

// New returns a chart of a run's output up to a time, with at most the given number of rows.
func New(r *record.Recording, until record.Time, rows int) *Chart {
	c := &Chart{run: r, unit: r.Unit(r.Output), rows: rows}
	c.troubles = c.troublesBy(until)
	if c.troubles != nil {
		c.rows--
	}
	c.least, c.highest = c.observedRange(until)
	c.whole = !c.isArea() && !slices.ContainsFunc(c.observedBy(until), func(s record.Measurement) bool { return fractional(s.Value) })
	for i := range r.Lanes {
		output, setpoint := c.series(&r.Lanes[i])
		for _, v := range c.labelValues(output, setpoint, min(until, r.Lanes[i].End)) {
			c.least, c.highest, c.labelWidth = min(c.least, v), max(c.highest, v), max(c.labelWidth, term.Width(c.label(v)))
		}
		between := func(p record.Point) bool { return p.At <= until && (fractional(p.Value) || p.Slope != 0) }
		c.whole = c.whole && (c.unit.IsCount() || !slices.ContainsFunc(output, between))
	}
	switch levels := c.highest - c.least + 1; {
	case c.unit.IsCount() && (levels > maxLineLevels || c.followsDemand() && levels > float64(c.rows)), !c.unit.IsCount() && !c.unit.IsShare() && !c.isArea():
		c.curve, c.whole = true, false
		c.fitCurve(until)
		return c
	case c.unit.IsPercent():
		c.least, c.highest, c.labelWidth = 0, max(c.highest, 100), 0
	case c.unit.IsShare():
		c.least, c.highest = min(c.least, 0), max(c.highest, 1)
	}
	if c.whole {
		c.rows = int(min(c.highest-c.least+1, float64(c.rows)))
	}
	c.labelWidth = max(c.labelWidth, term.Width(c.label(c.highest)))
	return c
}

// followsDemand reports whether the setpoint moves with the load, so that the output follows it only roughly.
func (c *Chart) followsDemand() bool { return c.run.Signal(c.run.Setpoint(c.run.Output)).Demand }

func fractional(v float64) bool { return v != math.Trunc(v) }

// series returns a lane's output, and its setpoint or nil.
func (c *Chart) series(l *record.Lane) (output, setpoint record.Series) {
	return c.run.Series(l, c.run.Output), c.run.Series(l, c.run.Setpoint(c.run.Output))
}

// labelValues returns the values that deserve a label, with the most important last.
func (c *Chart) labelValues(output, setpoint record.Series, end record.Time) []float64 {
	values := []float64{output[0].Value}
	if low, high := c.observedRange(end); low <= high {
		values = append(values, low, high)
	}
	least, highest := output.Range(0, end)
	if setpoint == nil {
		return append(values, least, highest, output.At(end))
	}
	wantLeast, wantHighest := setpoint.Range(0, end)
	return append(values, wantLeast, wantHighest, least, highest, output.At(end), setpoint.At(end))
}

// isArea reports whether the output is drawn as an area, and not as a line.
func (c *Chart) isArea() bool { return c.unit.IsPercent() || c.unit.IsSize() || c.unit.IsTime() }

// Stretch makes the chart of a count as tall as fits in rows, with a whole number of rows for each unit.
func (c *Chart) Stretch(rows int) {
	if c.troubles != nil {
		rows--
	}
	if units := int(c.highest - c.least); c.whole && units > 0 && units < rows {
		c.rows = (rows-1)/units*units + 1
	}
}

// IsCurve reports whether the output is drawn in Braille dots.
func (c *Chart) IsCurve() bool { return c.curve }

// LabelWidth returns the width of the widest row label.
func (c *Chart) LabelWidth() int { return c.labelWidth }

func (c *Chart) label(v float64) string { return record.Value(v).Format(c.unit) }

func (c *Chart) row(value float64) int {
	switch {
	case c.curve:
		return c.dotRow(value) / dotsHigh
	case c.isArea():
		return c.areaRow(value)
	default:
		return c.levelRow(value)
	}
}

// Line is one row of a chart.
type Line struct {
	Label string
	Cells []rune
}

func (c *Chart) blankLine() Line { return Line{Cells: slices.Repeat([]rune{' '}, c.Columns)} }

// IsOutput reports whether a cell is part of the output's line, curve or area.
func IsOutput(cell rune) bool {
	if isBraille(cell) { // a setpoint has at most two dots in a cell
		return cell&rightDots != 0 || bits.OnesCount32(uint32(cell-noDots)) > 2
	}
	return cell != ' ' && cell != '┄' && cell != '┆' && cell != Dot && cell != Trouble
}

// grid holds a lane's lines, bottom first. It has a spare line below and above the scale, for rowBeside.
type grid []Line

func (g grid) row(y int) *Line { return &g[y+1] }

// Draw returns a lane's lines up to a time, top first, without the rows that it
// leaves empty.
func (c *Chart) Draw(l *record.Lane, until record.Time) []Line {
	g := make(grid, c.rows+2)
	for i := range g {
		g[i] = c.blankLine()
	}
	end := min(until, l.End)
	c.draw(g, l, end)
	keep := c.KeepsBlanks && c.curve
	slices.Reverse(g)
	if keep {
		g = g[1 : len(g)-1]
	}
	for !keep && blank(g[len(g)-1]) {
		g = g[:len(g)-1]
	}
	for !keep && blank(g[0]) && (!c.unit.IsPercent() || g[0].Label == "") {
		g = g[1:]
	}
	if strip := c.drawTroubles(l, end); c.troubles != nil && (keep || !blank(strip)) {
		g = append(g, strip)
	}
	return g
}

func (c *Chart) draw(g grid, l *record.Lane, end record.Time) {
	switch output, setpoint := c.series(l); {
	case c.curve:
		c.drawSparse(g, setpoint, end)
		c.drawCurve(g, output, setpoint, end)
		c.drawObserved(g, end)
		for y, label := range c.curveLabels(output, setpoint, end) {
			g.row(y).Label = label
		}
	case c.isArea():
		c.drawSetpoint(g, setpoint, end)
		c.drawArea(g, output, end)
		c.drawObserved(g, end)
		c.labelArea(g, output, setpoint, end)
	default:
		c.drawSetpoint(g, setpoint, end)
		c.drawLine(g, output, setpoint, end)
		c.drawObserved(g, end)
		c.labelLine(g, output, setpoint, end)
	}
}

func blank(l Line) bool { return !slices.ContainsFunc(l.Cells, func(r rune) bool { return r != ' ' }) }
