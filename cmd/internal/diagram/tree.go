package diagram

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots/cluster"
)

// item is a box, or a row of text and gauges in a box.
type item struct {
	// place is where it is in the picture, and cells where it is drawn. Cells is empty if there was no room.
	place cluster.Rect
	cells image.Rectangle

	// box is nil for a row of text.
	box    *cluster.Box
	parent *item
	// children are its boxes, and lines its rows of text, both from the top.
	children, lines []*item
	// badges are the texts of the boxes beside its title.
	badges  []Span
	brevity brevity
	// hidden counts the children that found no room.
	hidden int

	texts  []cluster.Text
	gauges []cluster.Gauge
	// whole is the paragraph that a row is a part of, and isContinuation is set in all its rows but the first.
	whole          string
	isContinuation bool
	// space is the height of an item that only keeps rows free.
	space int
}

func (d *drawing) buildTree() {
	d.root = &item{place: cluster.Rect{W: d.picture.Width, H: d.picture.Height}, cells: d.bounds}
	d.boxes = make(map[string]*item, len(d.picture.Boxes))
	for i := range d.picture.Boxes {
		b := &d.picture.Boxes[i]
		it := &item{place: b.Rect, box: b, parent: cmp.Or(d.boxes[b.Parent], d.root), lines: linesOf(b)}
		d.boxes[b.ID] = it
		switch {
		case it.parent == d.root || !it.parent.isBeside(b.Y+b.H/2):
			it.parent.children = append(it.parent.children, it)
		case b.Title.Text != "": // one without text only repeats what its parent's lines say
			it.parent.badges = append(it.parent.badges, Span{styleOf(pick(b.Fill > 0, b.Tone, b.Title.Tone), b.Title.Bold), term.Clean(b.Title.Text)})
		}
	}
	d.unwrap()
	d.setColumns(d.root)
	d.root.lines = d.roomForArrows()
}

// isBeside reports whether a height is that of the box's title.
func (it *item) isBeside(y float64) bool {
	title := it.box.Title
	return title.Text != "" && math.Abs(y-title.Y) < title.Size/2
}

// linesOf groups the texts and gauges of a box into rows.
func linesOf(b *cluster.Box) (lines []*item) {
	const height = 16
	lineAt := func(y float64) *item {
		for _, l := range lines {
			if math.Abs(l.place.Y+height/2-y) < height/2 {
				return l
			}
		}
		lines = append(lines, &item{place: cluster.Rect{X: b.X, Y: y - height/2, W: b.W, H: height}})
		return lines[len(lines)-1]
	}
	owner := item{box: b}
	for _, t := range b.Lines {
		if t.Text != "" && !owner.isBeside(t.Y) {
			l := lineAt(t.Y)
			l.texts = append(l.texts, t)
		}
	}
	for _, g := range b.Gauges {
		if owner.isBeside(g.Y + g.H/2) {
			continue
		}
		l := lineAt(g.Y + g.H/2)
		l.gauges = append(l.gauges, g)
	}
	slices.SortStableFunc(lines, byTop)
	return lines
}

func byTop(a, b *item) int { return cmp.Compare(a.place.Y, b.place.Y) }

// isSection reports whether a box is a part of its parent as wide as that. It shares the parent's sides.
func (it *item) isSection() bool {
	isCard := it.box.Target != nil && it.place.W >= max(leastFramedWidth, 0.9*it.parent.place.W)
	return it.parent.box != nil && (it.box.Tone == cluster.Paper || isCard)
}

// leastFramedWidth is the width in the picture below which a box has no room for borders.
const leastFramedWidth = 190

// isFramed reports whether a box has borders, given the rows. A small one has a mark before its name instead.
func (it *item) isFramed() bool {
	const leastHeight = 40
	large := it.parent.box == nil && !it.isRound() || it.place.W >= leastFramedWidth
	return len(it.children) > 0 || large && it.place.H >= leastHeight && (it.box.Fill > 0 || it.box.Border > 0)
}

// setColumns gives the descendants of a box their columns.
func (d *drawing) setColumns(parent *item) {
	left, right := parent.cells.Min.X, parent.cells.Max.X
	if parent.box != nil {
		left, right = left+1, right-1
	}
	const flush = 16 // a child this near to its parent's side touches it
	for _, it := range parent.children {
		from, to := d.column(it.place.X), d.column(it.place.X+it.place.W)
		if it.isSection() {
			from, to = parent.cells.Min.X, parent.cells.Max.X
		} else if parent.box != nil {
			if it.place.X-parent.place.X < flush {
				from = left
			}
			if parent.place.X+parent.place.W-it.place.X-it.place.W < flush {
				to = right
			}
			from = min(max(from, left), right-1)
			to = min(to, right)
		}
		it.cells = image.Rectangle{image.Pt(from, 0), image.Pt(max(to, from+1), 0)}
		d.setColumns(it)
	}
	if parent.box != nil && parent.isFramed() {
		parent.lines = rewrap(parent.lines, right-left)
	}
	for _, l := range parent.lines {
		l.cells = image.Rectangle{image.Pt(left, 0), image.Pt(right, 0)}
	}
}

// unwrap replaces each box that has nothing to show but one child with that child.
func (d *drawing) unwrap() {
	for i, it := range d.root.children {
		if b := it.box; len(it.children) == 1 && len(it.lines) == 0 && b.Title.Text == "" && b.Target == nil {
			child := it.children[0]
			child.parent, d.root.children[i], d.boxes[b.ID] = d.root, child, child
		}
	}
}

// roomForArrows returns empty items that keep rows free for the arrows that turn above or below a box.
func (d *drawing) roomForArrows() (spaces []*item) {
	for _, it := range d.root.children {
		top, bottom := it.place.Y, it.place.Y+it.place.H
		above, below := top, math.Inf(1) // the heights at which arrows turn
		for _, a := range d.picture.Arrows {
			if n := len(a.Path); n > 2 && (a.From == it.box.ID || a.To == it.box.ID) {
				end, corner := a.Path[n-1], a.Path[n-2]
				if a.From == it.box.ID {
					end, corner = a.Path[0], a.Path[1]
				}
				if end.Y <= top {
					above = min(above, corner.Y)
				} else if end.Y >= bottom {
					below = min(below, corner.Y)
				}
			}
		}
		if above < top {
			spaces = append(spaces, &item{place: cluster.Rect{Y: above}, cells: it.cells, space: 1})
		}
		if below < d.picture.Height && !it.isRound() {
			rows := 2 + d.bounds.Dy() - d.root.scaleRow(below)
			spaces = append(spaces, &item{place: cluster.Rect{Y: bottom}, cells: it.cells, space: rows})
		}
	}
	return spaces
}

// rewrap breaks the paragraphs among a box's lines afresh, because letters are wider in a terminal than in a picture.
func rewrap(lines []*item, width int) (wrapped []*item) {
	for len(lines) > 0 {
		first, n := lines[0], 1
		if len(first.texts) != 1 || len(first.gauges) > 0 {
			wrapped, lines = append(wrapped, first), lines[1:]
			continue
		}
		t := first.texts[0]
		for ; n < len(lines) && lines[n].continues(lines[n-1].texts[0]); n++ {
			t.Text += " " + lines[n].texts[0].Text
		}
		first.whole = t.Text
		for i, text := range term.Wrap(t.Text, max(width, 1)) {
			line := *first
			t.Text = text
			line.texts, line.isContinuation = []cluster.Text{t}, i > 0
			wrapped = append(wrapped, &line)
		}
		lines = lines[n:]
	}
	return wrapped
}

// continues reports whether a row is the next line of the paragraph that a text is in.
func (it *item) continues(before cluster.Text) bool {
	if len(it.texts) != 1 || len(it.gauges) > 0 {
		return false
	}
	t := it.texts[0]
	return t.Size == before.Size && t.Tone == before.Tone && t.Bold == before.Bold && t.Y-before.Y < 1.2*t.Size && !t.Bold
}

func (it *item) isRound() bool { return it.box.Title.Text != "" && 2*it.box.Radius >= it.box.W }
