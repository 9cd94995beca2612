package chart

import (
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Span returns the times that a column covers, ends included.
func (c *Chart) Span(column int) (from, to record.Time) {
	edge := func(i int) record.Time {
		return record.Time(math.Ceil(float64(c.run.Duration) * float64(i) / float64(c.Columns)))
	}
	if column == c.Columns-1 {
		return edge(column), c.run.Duration
	}
	return edge(column), max(edge(column+1)-1, edge(column))
}

// spans yields the columns up to a time, each with the times that it covers.
func (c *Chart) spans(end record.Time) iter.Seq2[int, record.Stretch] {
	return func(yield func(int, record.Stretch) bool) {
		for x := range c.Columns {
			if from, to := c.Span(x); from > end || !yield(x, record.Stretch{From: from, To: min(to, end)}) {
				return
			}
		}
	}
}

// Column returns the column that a time falls in.
func (c *Chart) Column(t record.Time) int {
	return min(int(float64(min(t, c.run.Duration))/float64(c.run.Duration)*float64(c.Columns)), c.Columns-1)
}

// Axis returns the time axis, and the line of its labels.
func (c *Chart) Axis() (axis []rune, labels string) {
	axis = slices.Repeat([]rune{'─'}, c.Columns)
	for _, t := range c.run.Ticks(0, c.run.Duration, c.Columns/9) {
		x, text := c.Column(t), c.run.Tick(t)
		axis[x] = '┬'
		width := utf8.RuneCountInString(text)
		if at := min(max(x-(width-1)/2, 0), c.Columns+1-width); at == 0 || at > utf8.RuneCountInString(labels) {
			labels = term.Left(labels, at) + text
		}
	}
	return axis, labels
}
