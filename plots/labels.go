package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// labelGap is the room between the end of a line and its lane's name, for a
// leader and a marker.
const labelGap = 72

func (p *panel) labelsWidth(rows int) (width float64) {
	size := float64(largeSize)
	if rows > 3 && !p.hasLongOutcome() {
		size = bodySize
	}
	for _, s := range p.lines {
		width = max(width, p.bold(size, p.ink.Ink).Measure(s.Name)+markRoom(size))
		for _, line := range p.outcome(s.Lane) {
			width = max(width, p.plain(size*0.78, p.ink.Ink).Measure(line))
		}
	}
	return width + 2
}

// hasLongOutcome reports whether some lane's outcome has more than two lines.
func (p *panel) hasLongOutcome() bool {
	return slices.ContainsFunc(p.lines, func(s *laneLine) bool { return len(p.outcome(s.Lane)) > 2 })
}

// labelEnds names each line where it ends, moving the names apart as little as
// it can, and shrinking them if it must.
func (p *panel) labelEnds() {
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(s *laneLine) bool { return len(s.path) == 0 })
	end := func(s *laneLine) scene.Point { return s.path[len(s.path)-1] }
	slices.SortStableFunc(lines, func(a, b *laneLine) int {
		if p.isAnalog() && math.Abs(end(a).Y-end(b).Y) < p.lineWidth { // tiny differences must not reorder lanes that end at the same value
			return 0
		}
		return cmp.Compare(end(a).Y, end(b).Y)
	})
	left, share := p.box.Right+labelGap, p.box.Height()/float64(max(len(lines), 1))

	size, twoLines := min(largeSize, share/2.35), true
	if size < smallSize {
		size, twoLines = min(bodySize, share/1.1), false
	}
	for _, s := range lines {
		size = min(size, max(size*(p.labelRight-left)/(p.bold(size, p.ink.Ink).Measure(s.Name)+markRoom(size)+1), min(size, smallSize-2)))
	}
	height, most := 1.1*size, 0
	if twoLines {
		for _, s := range lines {
			most = max(most, len(p.outcome(s.Lane)))
		}
		if p.hasLongOutcome() { // smaller text is better than a missing line
			size = min(size, max(share/(1.36+float64(most)), bodySize))
		}
		most = max(min(most, int(share/size-1.35)), 1)
		height = (1.35 + float64(most)) * size
	}
	wanted := make([]float64, len(lines))
	for i, s := range lines {
		wanted[i] = end(s).Y - 0.55*size
	}
	for i, top := range spread(wanted, height, p.box.Top, p.box.Bottom) {
		s, y := lines[i], top+0.55*size
		look := p.laneStyle(s.Lane)
		if !p.hasLeft(s) {
			s.pen.From(p.To).Line(scene.Stroke(look.Color, 2), scene.Pt(p.box.Right+5, end(s).Y), scene.Pt(left-36, y))
		}
		s.pen.Marker(look, scene.Pt(left-22, y), 0.33*size)
		p.laneName(s.Lane, size, scene.Pt(left, y), p.labelRight-left)
		outcome := p.outcome(s.Lane)
		for row, text := range outcome[:min(len(outcome), most)] {
			st, lines := p.plain(0.78*size, p.ink.Ink).Shrink(text, p.labelRight-left, 1, 16)
			s.pen.From(record.Never).Named("outcome").Lines(st, scene.Pt(left, y+(0.52+float64(row))*size), scene.Left, lines)
		}
	}
}

// spread returns the tops of labels of equal height, in order and without overlap, as near as possible to the wanted
// tops. Labels that would overlap move as a block, centred on their wanted positions.
func spread(wanted []float64, height, top, bottom float64) []float64 {
	type block struct {
		n   int
		sum float64 // of where each member wants the block's top
	}
	at := func(b block) float64 { return max(min(b.sum/float64(b.n), bottom-height*float64(b.n)), top) }
	var blocks []block
	for _, w := range wanted {
		b := block{1, w}
		for len(blocks) > 0 {
			above := blocks[len(blocks)-1]
			if at(above)+height*float64(above.n) <= at(b) {
				break
			}
			blocks, b = blocks[:len(blocks)-1], block{above.n + b.n, above.sum + b.sum - height*float64(above.n*b.n)}
		}
		blocks = append(blocks, b)
	}
	var tops []float64
	for _, b := range blocks {
		for i := range b.n {
			tops = append(tops, at(b)+height*float64(i))
		}
	}
	return tops
}
