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

// labelRow is a row of a line's label: a lane's name or, if there is a text, a part of its outcome.
type labelRow struct {
	lane *record.Lane
	text string
}

// The heights of a label's rows and of the gap below it, and the size of an outcome, as multiples of a name's size.
const nameRow, outcomeRow, labelMargin, outcomeSize = 1.12, 1, 0.23, 0.78

// label returns the rows of a line's label, with at most the given number for each outcome. Lanes with the same
// outcome are named together above it.
func (p *panel) label(s *laneLine, most int) (rows []labelRow) {
	outcome := func(l *record.Lane) []string {
		texts := p.outcome(l)
		return texts[:min(len(texts), most)]
	}
	for _, lanes := range partition(s.lanes, func(a, b *record.Lane) bool { return slices.Equal(outcome(a), outcome(b)) }) {
		for _, l := range lanes {
			rows = append(rows, labelRow{lane: l})
		}
		for _, text := range outcome(lanes[0]) {
			rows = append(rows, labelRow{lanes[0], text})
		}
	}
	return rows
}

func (r labelRow) height() float64 {
	if r.text == "" {
		return nameRow
	}
	return outcomeRow
}

// labelHeight returns the height of a label, as a multiple of a name's size.
func labelHeight(rows []labelRow) float64 {
	height := labelMargin
	for _, r := range rows {
		height += r.height()
	}
	return height
}

// mostOutcomeRows is the most rows that an outcome has.
const mostOutcomeRows = 5

func (p *panel) labelsWidth(rows int) (width float64) {
	size := float64(largeSize)
	if rows > 3 {
		size = bodySize
	}
	for _, s := range p.lines {
		for _, r := range p.label(s, mostOutcomeRows) {
			width = max(width, p.bold(size, p.ink.Ink).Measure(r.lane.Name)+markRoom(size), p.plain(size*outcomeSize, p.ink.Ink).Measure(r.text))
		}
	}
	return width + 2
}

// fitLabels returns the lines' labels, and the size at which they fit the panel. Smaller text is better than a missing
// row, so rows of the outcomes are left out only where the text would be too small to read.
func (p *panel) fitLabels(lines []*laneLine, width float64) (labels [][]labelRow, size float64) {
	for most := mostOutcomeRows; most >= 0 && size < smallSize; most-- {
		labels = nil
		height := 0.0
		for _, s := range lines {
			rows := p.label(s, most)
			labels, height = append(labels, rows), height+labelHeight(rows)
		}
		size = min(largeSize, p.box.Height()/height)
	}
	for _, r := range slices.Concat(labels...) {
		needed := p.bold(size, p.ink.Ink).Measure(r.lane.Name) + markRoom(size) + 1
		size = min(size, max(size*width/needed, smallSize-2))
	}
	return labels, size
}

// labelEnds names each line where it ends, moving the labels apart as little as it can, and shrinking them if it
// must.
func (p *panel) labelEnds() {
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(s *laneLine) bool { return len(s.path) == 0 })
	end := func(s *laneLine) float64 { return s.path[len(s.path)-1].Y }
	slices.SortStableFunc(lines, func(a, b *laneLine) int {
		if p.isAnalog() && math.Abs(end(a)-end(b)) < p.lineWidth { // tiny differences must not reorder lanes that end at the same value
			return 0
		}
		return cmp.Compare(end(a), end(b))
	})
	left := p.box.Right + labelGap
	labels, size := p.fitLabels(lines, p.labelRight-left)
	wanted, heights := make([]float64, len(lines)), make([]float64, len(lines))
	for i, s := range lines {
		wanted[i], heights[i] = end(s)-nameRow*size/2, labelHeight(labels[i])*size
	}
	for i, top := range spread(wanted, heights, p.box.Top, p.box.Bottom) {
		s, y := lines[i], top+nameRow*size/2
		if !p.hasLeft(s) {
			s.pen.From(p.To).Line(scene.Stroke(p.laneStyle(s.Lane).Color, 2), scene.Pt(p.box.Right+5, end(s)), scene.Pt(left-36, y))
		}
		p.drawLabel(s, labels[i], scene.Pt(left, top), size)
	}
}

// drawLabel draws a line's marker and rows. A bracket joins the names of lanes that share the line.
func (p *panel) drawLabel(s *laneLine, rows []labelRow, at scene.Point, size float64) {
	look, marker, width := p.laneStyle(s.Lane), scene.Pt(at.X-22, at.Y+nameRow*size/2), p.labelRight-at.X
	for i, r := range rows {
		y, pen := at.Y+r.height()*size/2, p.penFor(r.lane)
		at.Y += r.height() * size
		if r.text != "" {
			st, lines := p.plain(outcomeSize*size, p.ink.Ink).Shrink(r.text, width, 1, 16)
			pen.From(record.Never).Named("outcome").Text(st, scene.Pt(at.X, y), scene.Left, lines[0])
			continue
		}
		p.laneName(r.lane, size, scene.Pt(at.X, y), width)
		if i > 0 {
			pen.Line(scene.Stroke(look.Color, 2), scene.Pt(marker.X, marker.Y+0.3*size), scene.Pt(marker.X, y), scene.Pt(at.X-8, y))
		}
	}
	s.pen.Marker(look, marker, 0.33*size)
}

// spread returns the tops of labels, in order and without overlap, as near as possible to the wanted tops. Labels
// that would overlap move as a block, centred on their wanted positions.
func spread(wanted, heights []float64, top, bottom float64) []float64 {
	type block struct {
		n      int
		height float64
		sum    float64 // of where each member wants the block's top
	}
	at := func(b block) float64 { return max(min(b.sum/float64(b.n), bottom-b.height), top) }
	var blocks []block
	for i, w := range wanted {
		b := block{1, heights[i], w}
		for len(blocks) > 0 {
			above := blocks[len(blocks)-1]
			if at(above)+above.height <= at(b) {
				break
			}
			blocks, b = blocks[:len(blocks)-1], block{above.n + b.n, above.height + b.height, above.sum + b.sum - above.height*float64(b.n)}
		}
		blocks = append(blocks, b)
	}
	var tops []float64
	for _, b := range blocks {
		y := at(b)
		for range b.n {
			tops = append(tops, y)
			y += heights[len(tops)-1]
		}
	}
	return tops
}
