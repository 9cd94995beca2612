package chart

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Overload marks a column in which the Pods were overloaded, however briefly. It
// has a row to itself, since a scale-up fills the very column that it is in.
const Overload = '▒'

func (c *Chart) isOverloaded(l *record.Lane, from, to record.Time) bool {
	_, most := c.run.Series(l, record.Overloaded).Range(from, to)
	return most > 0
}

func (c *Chart) anyOverload(until record.Time) bool {
	return slices.ContainsFunc(c.run.Lanes, func(l record.Lane) bool { return c.isOverloaded(&l, 0, min(until, l.End)) })
}

func (c *Chart) drawOverload(l *record.Lane, end record.Time) Line {
	line := c.blankLine()
	for x, span := range c.spans(end) {
		if c.isOverloaded(l, span.From, span.To) {
			line.Cells[x] = Overload
		}
	}
	return line
}
