// Package chart draws a run's output in a terminal's cells. A count or a share
// is a heavy line. A percentage, a size or a time is an area, whose blocks show
// a slope where a line could show only stairs. A setpoint is a dotted line, and
// observed samples are dots.
//
// This package is not a stable API.
package chart

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Chart is the frame that all the lanes of a run share.
type Chart struct {
	// Columns is the width, which the caller sets once it knows LabelWidth.
	Columns int

	run  *record.Recording
	unit record.Unit
	// whole means that a line takes only whole values, and needs no rows between them.
	whole            bool
	rows, labelWidth int
	least, highest   float64
}

// New returns a frame for a run's output up to a time, at most so many rows high.
func New(r *record.Recording, until record.Time, rows int) *Chart {
	c := &Chart{run: r, unit: r.Unit(r.Output), rows: rows}
	c.least, c.highest = c.observedRange(until)
	c.whole = !c.IsArea() && !slices.ContainsFunc(c.observedBy(until), func(s record.Measurement) bool { return fractional(s.Value) })
	for i := range r.Lanes {
		output, setpoint := c.series(&r.Lanes[i])
		for _, v := range c.landmarks(output, setpoint, min(until, r.Lanes[i].End)) {
			c.least, c.highest, c.labelWidth = min(c.least, v), max(c.highest, v), max(c.labelWidth, term.Width(c.label(v)))
		}
		between := func(p record.Point) bool { return p.At <= until && (fractional(p.Value) || p.Slope != 0) }
		c.whole = c.whole && (c.unit.IsCount() || !slices.ContainsFunc(output, between))
	}
	switch {
	case c.unit.IsPercent():
		c.least, c.highest, c.labelWidth = 0, max(c.highest, 100), 0
	case c.unit.IsShare():
		c.least, c.highest = min(c.least, 0), max(c.highest, 1)
	}
	if c.whole {
		c.rows = int(min(c.highest-c.least+1, float64(rows)))
	}
	c.labelWidth = max(c.labelWidth, term.Width(c.label(c.highest)))
	return c
}

func fractional(v float64) bool { return v != math.Trunc(v) }

// series returns a lane's output, and its setpoint or nil.
func (c *Chart) series(l *record.Lane) (output, setpoint record.Series) {
	return c.run.Series(l, c.run.Output), c.run.Series(l, c.run.Setpoint(c.run.Output))
}

// landmarks returns the values worth a label, the most telling last.
func (c *Chart) landmarks(output, setpoint record.Series, end record.Time) []float64 {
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

// IsArea reports whether the output is drawn as an area, and not as a line.
func (c *Chart) IsArea() bool { return c.unit.IsPercent() || c.unit.IsSize() || c.unit.IsTime() }

// Stretch gives each unit of a count as many whole rows as fit in so many.
func (c *Chart) Stretch(rows int) {
	if units := int(c.highest - c.least); c.whole && units > 0 && units < rows {
		c.rows = (rows-1)/units*units + 1
	}
}

// LabelWidth returns the width of the widest row label.
func (c *Chart) LabelWidth() int { return c.labelWidth }

func (c *Chart) label(v float64) string { return record.Value(v).Format(c.unit) }

func (c *Chart) row(value float64) int {
	if c.IsArea() {
		return c.areaRow(value)
	}
	return c.levelRow(value)
}

// Line is one row of a chart.
type Line struct {
	Label string
	Cells []rune
}

// IsOutput reports whether a cell is part of the output's line or area.
func IsOutput(cell rune) bool { return cell != ' ' && cell != '┄' && cell != '┆' && cell != Dot }

// grid is a lane's lines, bottom first, with a spare one below and above for rowBeside.
type grid []Line

func (g grid) row(y int) *Line { return &g[y+1] }

// Draw returns a lane's lines up to a time, top first, without the rows that it
// leaves empty.
func (c *Chart) Draw(l *record.Lane, until record.Time) []Line {
	g := make(grid, c.rows+2)
	for i := range g {
		g[i].Cells = slices.Repeat([]rune{' '}, c.Columns)
	}
	output, setpoint := c.series(l)
	end := min(until, l.End)
	c.drawSetpoint(g, setpoint, end)
	if c.IsArea() {
		c.drawArea(g, output, end)
		c.drawObserved(g, end)
		c.labelArea(g, output, setpoint, end)
	} else {
		c.drawLine(g, output, setpoint, end)
		c.drawObserved(g, end)
		c.labelLine(g, output, setpoint, end)
	}
	for blank(g[0]) {
		g = g[1:]
	}
	slices.Reverse(g)
	for blank(g[0]) && (!c.unit.IsPercent() || g[0].Label == "") {
		g = g[1:]
	}
	return g
}

func blank(l Line) bool { return !slices.ContainsFunc(l.Cells, func(r rune) bool { return r != ' ' }) }
