package chart

import (
	"math"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// Dot marks an observed sample.
const Dot = '•'

// observedBy returns the samples of the output up to a time.
func (c *Chart) observedBy(end record.Time) []record.Measurement {
	o := c.run.ObservedOf(c.run.Output)
	if o == nil {
		return nil
	}
	return o.Samples[:sort.Search(len(o.Samples), func(i int) bool { return o.Samples[i].At > end })]
}

// observedRange returns the least and greatest observed samples up to a time, or +Inf and -Inf if there are none.
func (c *Chart) observedRange(end record.Time) (least, highest float64) {
	least, highest = math.Inf(1), math.Inf(-1)
	for _, s := range c.observedBy(end) {
		least, highest = min(least, s.Value), max(highest, s.Value)
	}
	return least, highest
}

// drawObserved draws the samples over the output. Dots in a row are kept a cell apart, so that dense samples do not
// hide the output.
func (c *Chart) drawObserved(g grid, end record.Time) {
	for _, s := range c.observedBy(end) {
		if cells, x := g.row(c.row(s.Value)).Cells, c.Column(s.At); x == 0 || cells[x-1] != Dot {
			cells[x] = Dot
		}
	}
}
