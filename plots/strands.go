package plots

import "slices"

// Lanes that coincide must all be seen, and there are two ways: side by side,
// or one within another.

const (
	thinnest, thickest = 3, 8
	// strandPitch is the distance between strands, in line widths.
	strandPitch = 1.35
	// latest is the furthest that a strand is nudged to the right.
	latest = 12
	// mostNested is how many strands can be told apart, one within another.
	mostNested = 3
)

// nudgeStrands keeps the lane in focus in the middle and on its true times, and
// sets the others on either side of it and a little later: a step drawn early
// would come before its cause. It returns them in the order to draw, that one last.
func (p *panel) nudgeStrands() []*strand {
	focus := max(slices.IndexFunc(p.strands, func(s *strand) bool { return s.Lane == p.focus() }), 0)
	others := slices.Delete(slices.Clone(p.strands), focus, focus+1)
	order := slices.Insert(slices.Clone(others), len(others)/2, p.strands[focus])
	for i, s := range order {
		s.nudge.Y, s.width = (float64(i)-float64(len(order)-1)/2)*p.pitch, p.lineWidth
	}
	for i, s := range others {
		s.nudge.X = float64(i+1) * min(p.pitch/2, latest/float64(len(others)))
	}
	return append(others, p.strands[focus])
}

// widestPitch returns how far apart n strands may run on a scale of some height.
// None may stray more than a quarter of a unit, or a lane at 3 could be drawn
// level with one at 4. A time has no unit to misread, so it goes by its ticks.
func widestPitch(sc scale, height float64, n int) float64 {
	unit := height / (sc.greatest - sc.least)
	if sc.unit.IsTime() {
		unit = min(height/2, tickPitch)
	}
	return unit / 2 / float64(n-1)
}

// nests reports whether a signal's lanes are drawn one within another. A count a
// little off its value still reads as that count, but a disk drawn at 98% is not
// full. A time beside a count does as the count does, so that the panels match.
func (f *figure) nests(name string) bool {
	isCount := func(name string) bool { return f.run.Unit(name).IsCount() }
	return !isCount(name) && (!f.run.Unit(name).IsTime() || !slices.ContainsFunc(f.Signals, isCount))
}

// nestStrands keeps every lane on its true values, each thinner than the one
// beneath. It returns them in the order to draw, the lane in focus first.
func (p *panel) nestStrands() []*strand {
	focus := max(slices.IndexFunc(p.strands, func(s *strand) bool { return s.Lane == p.focus() }), 0)
	order := slices.Insert(slices.Delete(slices.Clone(p.strands), focus, focus+1), 0, p.strands[focus])
	for i, s := range order {
		s.width = p.nestedWidth(len(order) - 1 - i)
	}
	return order
}

// nestedWidth returns the width of a strand that has so many others within it.
func (p *panel) nestedWidth(within int) float64 {
	rim := p.lineWidth * min(1, (mostNested-1)/float64(len(p.strands)-1))
	return max(0.6*p.lineWidth, thinnest) + rim*float64(within)
}
