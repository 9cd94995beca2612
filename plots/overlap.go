package plots

import "slices"

// Lines that coincide must all be visible. They are drawn either side by side or one within another.

const (
	thinnest, thickest = 3, 8
	// linePitch is the distance between side-by-side lines, in line widths.
	linePitch = 1.35
	// maxShiftX is the furthest that a line is shifted to the right.
	maxShiftX = 12
	// mostNested is how many nested lines can be told apart.
	mostNested = 3
)

// offsetLines keeps the lane in focus in the middle and at its true times. It shifts the other lanes to either side
// and a little later, because a step drawn early would come before its cause. It returns the lines in drawing order,
// with the lane in focus last.
func (p *panel) offsetLines() []*laneLine {
	focus := max(slices.IndexFunc(p.lines, func(s *laneLine) bool { return s.Lane == p.focus() }), 0)
	others := slices.Delete(slices.Clone(p.lines), focus, focus+1)
	order := slices.Insert(slices.Clone(others), len(others)/2, p.lines[focus])
	for i, s := range order {
		s.shift.Y, s.width = (float64(i)-float64(len(order)-1)/2)*p.pitch, p.lineWidth
	}
	for i, s := range others {
		s.shift.X = float64(i+1) * min(p.pitch/2, maxShiftX/float64(len(others)))
	}
	return append(others, p.lines[focus])
}

// widestPitch returns how far apart n lines may run on a scale of the given height. No line may be more than a
// quarter of a unit from its value, or a lane at 3 could be drawn level with a lane at 4. For a time, the distance
// between ticks is the unit.
func widestPitch(sc scale, height float64, n int) float64 {
	unit := height / (sc.greatest - sc.least)
	if sc.unit.IsTime() {
		unit = min(height/2, tickPitch)
	}
	return unit / 2 / float64(n-1)
}

// nests reports whether a signal's lanes are drawn one within another. A count that is slightly shifted still reads
// as that count, but a full disk drawn at 98% does not look full. A time that is shown beside a count is drawn like
// the count, so that the panels match.
func (f *figure) nests(name string) bool {
	isCount := func(name string) bool { return f.run.Unit(name).IsCount() }
	return !isCount(name) && (!f.run.Unit(name).IsTime() || !slices.ContainsFunc(f.Signals, isCount))
}

// nestLines keeps every lane on its true values, with each line thinner than the line beneath it. It returns the
// lines in drawing order, with the lane in focus first.
func (p *panel) nestLines() []*laneLine {
	focus := max(slices.IndexFunc(p.lines, func(s *laneLine) bool { return s.Lane == p.focus() }), 0)
	order := slices.Insert(slices.Delete(slices.Clone(p.lines), focus, focus+1), 0, p.lines[focus])
	for i, s := range order {
		s.width = p.nestedWidth(len(order) - 1 - i)
	}
	return order
}

// nestedWidth returns the width of a line that has the given number of other lines within it.
func (p *panel) nestedWidth(within int) float64 {
	rim := p.lineWidth * min(1, (mostNested-1)/float64(len(p.lines)-1))
	return max(0.6*p.lineWidth, thinnest) + rim*float64(within)
}
