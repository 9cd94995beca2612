package diagram

import (
	"image"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/cluster"
)

// brevity is how much a box gives up to save rows.
type brevity int

const (
	full brevity = iota
	// tight writes a box's last line on its bottom border.
	tight
	// terse gives a box without children two rows, and leaves out the faint lines of any other.
	terse
	// minimal gives a box without children one row, and any other no bottom border.
	minimal
)

// contents returns what is arranged inside a box that has children, from the top.
func (it *item) contents(b brevity) []*item {
	all := slices.Clone(it.children)
	for _, l := range it.lines {
		if l.space > 0 || b < terse || slices.ContainsFunc(l.texts, func(t cluster.Text) bool { return t.Tone != cluster.Muted }) {
			all = append(all, l)
		}
	}
	slices.SortStableFunc(all, byTop)
	return all
}

// edges returns how many rows a box's title and bottom border take.
func (it *item) edges(b brevity) (head, foot int) {
	switch {
	case it.box == nil:
		return 0, 0
	case it.isSection() || b == minimal:
		return 1, 0
	default:
		return 1, 1
	}
}

// rowsNeeded returns the least height of an item.
func (d *drawing) rowsNeeded(it *item, b brevity) int {
	switch {
	case it.box == nil:
		return max(it.space, 1)
	case len(it.children) > 0:
		head, foot := it.edges(b)
		all := it.contents(b)
		heights := make([]int, len(all))
		for i, inner := range all {
			heights[i] = d.rowsNeeded(inner, b)
		}
		_, rows := d.stack(all, heights)
		return head + rows + foot
	case b == minimal:
		return 1
	case b == terse:
		return min(1+len(it.lines), 2)
	case b == full && it.isFramed() && !it.isSection():
		return max(2+len(it.lines), 3)
	default:
		return 1 + len(it.lines)
	}
}

// stack piles items up from the bottom. It returns how many rows must stay free below each, and the pile's height.
func (d *drawing) stack(items []*item, heights []int) (below []int, rows int) {
	below, pile := make([]int, len(items)), make([]int, d.bounds.Dx()+1)
	for i, it := range slices.Backward(items) {
		under := it.columnsOf(pile)
		below[i] = slices.Max(under)
		fill(under, below[i]+heights[i])
	}
	return below, slices.Max(pile)
}

// columnsOf returns the elements of a slice that are in the item's columns. There is at least one.
func (it *item) columnsOf(all []int) []int {
	from := min(max(it.cells.Min.X, 0), len(all)-1)
	return all[from:min(max(it.cells.Max.X, from+1), len(all))]
}

func fill(s []int, value int) {
	for i := range s {
		s[i] = value
	}
}

// arrange gives a box some cells, and shares them among its contents.
func (d *drawing) arrange(parent *item, cells image.Rectangle) {
	parent.cells = cells
	for parent.brevity < minimal && parent.box != nil && d.rowsNeeded(parent, parent.brevity) > cells.Dy() {
		parent.brevity++
	}
	if len(parent.children) == 0 {
		return
	}
	// A box keeps its own border and lines at the cost of its children's detail.
	for parent.brevity > full && d.fitsWithBriefChildren(parent, parent.brevity-1) {
		parent.brevity--
	}
	head, foot := parent.edges(parent.brevity)
	first, last, items := cells.Min.Y+head, cells.Max.Y-foot, parent.contents(parent.brevity)
	heights := d.shareRows(items, last-first)
	below, rows := d.stack(items, heights)
	floor := slices.Repeat([]int{first}, d.bounds.Dx()+1)
	for i, it := range items {
		over := it.columnsOf(floor)
		top, latest := slices.Max(over), last-below[i]
		bottom := top + heights[i]
		if rows <= last-first {
			top = max(top, min(parent.scaleRow(it.place.Y), latest-heights[i]))
			bottom = top + heights[i]
			if it.box != nil && it.isFramed() {
				bottom = max(bottom, min(parent.scaleRow(it.place.Y+it.place.H), latest))
			}
		}
		if top >= last {
			parent.hidden += pick(it.box != nil, 1, 0)
			continue
		}
		bottom = min(bottom, last)
		fill(over, bottom)
		d.arrange(it, image.Rect(it.cells.Min.X, top, it.cells.Max.X, bottom))
	}
}

// fitsWithBriefChildren reports whether a box can have a brevity if its children are terse.
func (d *drawing) fitsWithBriefChildren(it *item, b brevity) bool {
	head, foot := it.edges(b)
	all := it.contents(b)
	heights := make([]int, len(all))
	for i, inner := range all {
		heights[i] = d.rowsNeeded(inner, pick(b >= terse, minimal, tight))
	}
	_, rows := d.stack(all, heights)
	return head+rows+foot <= it.cells.Dy()
}

// shareRows returns the least height of each item. All start as brief as they can be, and take turns to say more,
// with those first that ask for the fewest rows.
func (d *drawing) shareRows(items []*item, room int) []int {
	heights := make([]int, len(items))
	for i, it := range items {
		heights[i] = d.rowsNeeded(it, minimal)
	}
	_, least := d.stack(items, heights)
	for b := terse; b >= full; b-- {
		wanted := make([]int, len(items))
		var growing []int
		for i, it := range items {
			wanted[i] = d.rowsNeeded(it, b)
			if wanted[i] > heights[i] {
				growing = append(growing, i)
			}
		}
		slices.SortStableFunc(growing, func(i, j int) int { return (wanted[i] - heights[i]) - (wanted[j] - heights[j]) })
		for _, i := range growing {
			before := heights[i]
			heights[i] = wanted[i]
			if _, rows := d.stack(items, heights); rows > max(room, least) {
				heights[i] = before
			}
		}
	}
	return heights
}

// scaleRow returns the row at which a height of the picture would be if the box were drawn to scale.
func (it *item) scaleRow(y float64) int {
	return it.cells.Min.Y + int(math.Round((y-it.place.Y)/max(it.place.H, 1)*float64(it.cells.Dy())))
}

// rowAt returns the row of the box that shows a height of the picture.
func (it *item) rowAt(y float64) int {
	row := it.cells.Min.Y + int((y-it.place.Y)/max(it.place.H, 1)*float64(it.cells.Dy()))
	return max(min(row, it.cells.Max.Y-1), it.cells.Min.Y)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
