package chart

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Trouble marks a column in which a signal that declares a trouble was above zero, however briefly. The mark has its
// own row, because the output's response often fills the same column.
const Trouble = '▒'

func (c *Chart) isOn(l *record.Lane, signal string, from, to record.Time) bool {
	_, most := c.run.Series(l, signal).Range(from, to)
	return most > 0
}

// troublesBy returns the trouble signals that were above zero in some lane by a time.
func (c *Chart) troublesBy(until record.Time) (signals []record.Signal) {
	for _, s := range c.run.Signals {
		if s.Trouble != "" && slices.ContainsFunc(c.run.Lanes, func(l record.Lane) bool { return c.isOn(&l, s.Name, 0, min(until, l.End)) }) {
			signals = append(signals, s)
		}
	}
	return signals
}

func (c *Chart) drawTroubles(l *record.Lane, end record.Time) Line {
	line := c.blankLine()
	for x, span := range c.spans(end) {
		if slices.ContainsFunc(c.troubles, func(s record.Signal) bool { return c.isOn(l, s.Name, span.From, span.To) }) {
			line.Cells[x] = Trouble
		}
	}
	return line
}
