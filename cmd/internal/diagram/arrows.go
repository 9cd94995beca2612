package diagram

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots/cluster"
)

// sides is a set of the sides of a cell.
type sides uint8

const (
	west sides = 1 << iota
	east
	north
	south
)

// junctions are the characters that join each set of sides.
var junctions = []rune(" ───│┘└┴│┐┌┬│┤├┼")

// route is an arrow's path in the picture, with the cell of each of its points.
type route struct {
	path  []cluster.Point
	cells []image.Point
}

// leastLabel is the width to which the label of a token or a partition may be cut. An arrow's label is whole or absent.
const leastLabel = 6

func (d *drawing) drawArrows() {
	routes := make(map[string]route, len(d.picture.Arrows))
	for i := range d.picture.Arrows {
		a := &d.picture.Arrows[i]
		routes[a.ID] = d.routeOf(a)
		d.drawArrow(a, routes[a.ID].cells)
	}
	for _, c := range d.picture.Cuts {
		d.drawCut(c.Path)
	}
	for _, t := range d.picture.Tokens {
		d.drawToken(&t, d.cellOn(routes[t.Arrow], t.At))
	}
	for _, t := range d.picture.Tokens {
		d.drawLabel(t.Label, routes[t.Arrow], leastLabel)
	}
	for _, c := range d.picture.Cuts {
		d.drawLabel(c.Label, route{}, leastLabel)
	}
	for _, a := range d.picture.Arrows {
		d.drawLabel(a.Label, routes[a.ID], term.Width(a.Label.Text))
	}
}

// routeOf returns a route that begins and ends beside the arrow's boxes. Level and upright segments stay so.
func (d *drawing) routeOf(a *cluster.Arrow) route {
	path, last := a.Path, len(a.Path)-1
	cells := make([]image.Point, len(path))
	for i, p := range path {
		cells[i] = d.cellAt(p)
	}
	if last < 1 {
		return route{}
	}
	cells[0], cells[last] = d.port(a.From, path[0], path[1]), d.port(a.To, path[last], path[last-1])
	if last == 1 {
		return d.straightRoute(a, cells[0], cells[1])
	}
	if source := d.boxes[a.From]; last == 2 && source != nil && path[0].Y == path[1].Y && path[2].Y < path[1].Y {
		// An arrow that turns upwards must set off below its head, or it would run through the box that it points at.
		cells[0].Y = max(cells[0].Y, min(cells[2].Y+1, source.cells.Max.Y-1))
	}
	follow := func(i, known int) {
		at, from := &cells[i], cells[known]
		at.X = keepSide(at.X, from.X, path[i].X-path[known].X)
		at.Y = min(max(keepSide(at.Y, from.Y, path[i].Y-path[known].Y), 0), d.bounds.Max.Y-1)
	}
	for i := 1; i < last; i++ {
		follow(i, i-1)
	}
	for i := last - 1; i > 0; i-- {
		before := cells[i]
		follow(i, i+1)
		if i == 1 && path[0].Y == path[1].Y { // the first segment keeps the row at which it leaves its box
			cells[i].Y = before.Y
		}
	}
	return route{path, cells}
}

// straightRoute returns the route of an arrow without corners. It gets two if its boxes have no row in common.
func (d *drawing) straightRoute(a *cluster.Arrow, from, to image.Point) route {
	tail, tip := a.Path[0], a.Path[1]
	reaches := func(id string, row int) bool {
		it := d.boxes[id]
		return it == nil || row >= it.cells.Min.Y && row < it.cells.Max.Y
	}
	switch {
	case tail.X == tip.X:
		from.X = to.X
	case tail.Y != tip.Y:
	case reaches(a.From, to.Y) && a.To != "":
		from.Y = to.Y
	case reaches(a.To, from.Y):
		to.Y = from.Y
	default:
		middle, x := cluster.Point{X: (tail.X + tip.X) / 2, Y: tail.Y}, (from.X+to.X)/2
		return route{[]cluster.Point{tail, middle, middle, tip}, []image.Point{from, {x, from.Y}, {x, to.Y}, to}}
	}
	return route{a.Path, []image.Point{from, to}}
}

// keepSide returns a coordinate that equals another if their offset in the picture is 0, and otherwise is not on the
// wrong side of it.
func keepSide(at, other int, offset float64) int {
	switch {
	case offset > 0:
		return max(at, other)
	case offset < 0:
		return min(at, other)
	default:
		return other
	}
}

// port returns the cell just outside a box at which an arrow ends. next is the arrow's neighbouring point.
func (d *drawing) port(id string, end, next cluster.Point) image.Point {
	it, at := d.boxes[id], d.cellAt(end)
	if it == nil || it.cells.Empty() {
		return at
	}
	r := it.cells
	at = image.Pt(max(min(at.X, r.Max.X-2), r.Min.X+1), it.rowAt(end.Y))
	if at.Y == r.Max.Y-1 && r.Dy() > 2 { // not the corner
		at.Y--
	}
	switch dx, dy := next.X-end.X, next.Y-end.Y; {
	case dx > math.Abs(dy):
		at.X = r.Max.X
	case -dx > math.Abs(dy):
		at.X = r.Min.X - 1
	case dy > 0:
		at.Y = r.Max.Y
	default:
		at.Y = r.Min.Y - 1
	}
	return at
}

// towards returns the next cell on the way to another, going across before going up or down.
func towards(from, to image.Point) (next image.Point, leaves, enters sides) {
	switch {
	case to.X > from.X:
		return from.Add(image.Pt(1, 0)), east, west
	case to.X < from.X:
		return from.Add(image.Pt(-1, 0)), west, east
	case to.Y > from.Y:
		return from.Add(image.Pt(0, 1)), south, north
	default:
		return from.Add(image.Pt(0, -1)), north, south
	}
}

func (d *drawing) drawArrow(a *cluster.Arrow, cells []image.Point) {
	if len(cells) < 2 {
		return
	}
	tip, before := a.Path[len(a.Path)-1], a.Path[len(a.Path)-2]
	dx, dy := tip.X-before.X, tip.Y-before.Y
	if len(cells) == 2 && (float64(cells[1].X-cells[0].X)*dx < 0 || float64(cells[1].Y-cells[0].Y)*dy < 0) {
		return // its boxes touch
	}
	style := styleOf(a.Tone, false)
	join := func(at image.Point, side sides) {
		c := d.at(at)
		c.joins |= side
		glyph := string(junctions[c.joins])
		if a.Dashed {
			glyph = cmp.Or(map[string]string{"─": "┄", "│": "┆"}[glyph], glyph)
		}
		d.put(at, glyph, style, line)
	}
	at := cells[0]
	if start, next := a.Path[0], a.Path[1]; start.X == next.X && at.Y == cells[1].Y { // it turns at once
		join(at, pick(next.Y < start.Y, south, north))
	}
	for _, corner := range cells[1:] {
		for at != corner {
			next, leaves, enters := towards(at, corner)
			join(at, leaves)
			join(next, enters)
			at = next
		}
	}
	head := pick(dy > 0, "▼", "▲")
	if math.Abs(dx) > math.Abs(dy) {
		head = pick(dx > 0, "▶", "◀")
	}
	d.put(at, head, style, text)
}

// drawCut draws a partition along the middle of its zigzag.
func (d *drawing) drawCut(path []cluster.Point) {
	var at image.Point
	for i := 1; i < len(path); i++ {
		to := d.cellAt(cluster.Point{X: (path[i-1].X + path[i].X) / 2, Y: (path[i-1].Y + path[i].Y) / 2})
		if i == 1 {
			at = to
		}
		d.put(at, "╳", term.Bad, line)
		for at != to {
			at, _, _ = towards(at, to)
			d.put(at, "╳", term.Bad, line)
		}
	}
}

// nearest returns the point of a route that is nearest to p, and its cell.
func (r route) nearest(p cluster.Point) (on cluster.Point, cell image.Point) {
	least := math.Inf(1)
	for i := 1; i < len(r.path); i++ {
		from, to := r.path[i-1], r.path[i]
		dx, dy := to.X-from.X, to.Y-from.Y
		share := min(max(((p.X-from.X)*dx+(p.Y-from.Y)*dy)/max(dx*dx+dy*dy, 1), 0), 1)
		point := cluster.Point{X: from.X + share*dx, Y: from.Y + share*dy}
		if distance := math.Hypot(p.X-point.X, p.Y-point.Y); distance < least {
			step := r.cells[i].Sub(r.cells[i-1])
			least, on = distance, point
			cell = r.cells[i-1].Add(image.Pt(int(math.Round(share*float64(step.X))), int(math.Round(share*float64(step.Y)))))
		}
	}
	return on, cell
}

// cellOn returns the cell of a point on a route, which may be empty.
func (d *drawing) cellOn(r route, p cluster.Point) image.Point {
	if len(r.path) < 2 {
		return d.cellAt(p)
	}
	_, at := r.nearest(p)
	return at
}

// drawToken draws a token in its cell or, if that has text or another token, in the nearest that does not.
func (d *drawing) drawToken(t *cluster.Token, at image.Point) {
	const reach = 12
	glyph := pick(t.Dropped, "✗", pick(t.Progress >= 1, "◇", "◆"))
	best, least := at, math.MaxInt
	for dy := -1; dy <= 1; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			p := at.Add(image.Pt(dx, dy))
			holds := d.at(p).holds
			if cost := abs(dx) + 2*abs(dy) + pick(holds == line, 0, 4); holds != text && cost < least {
				best, least = p, cost
			}
		}
	}
	d.put(best, glyph, styleOf(t.Tone, false), text)
}

// drawLabel writes a label in the free cells nearest to its place beside a route, cut to no less than a width.
func (d *drawing) drawLabel(t cluster.Text, r route, leastWidth int) {
	const reachAcross, reachDown = 22, 3
	if t.Text == "" {
		return
	}
	span, want := spanOf(t), d.cellAt(cluster.Point{X: t.X, Y: t.Y})
	if len(r.path) >= 2 {
		on, at := r.nearest(cluster.Point{X: t.X + t.Width()/2, Y: t.Y})
		want.Y = at.Y + cmp.Compare(math.Round(t.Y/t.Size), math.Round(on.Y/t.Size))
	}
	whole := term.Width(span.Text)
	// A label that strayed into a box would be read as part of the box's own text.
	inBox := slices.ContainsFunc(d.picture.Boxes, func(b cluster.Box) bool {
		return b.X <= t.X && t.X <= b.X+b.W && b.Y <= t.Y && t.Y <= b.Y+b.H
	})
	best, room, least := want, 0, math.MaxInt
	for dy := -reachDown; dy <= reachDown; dy++ {
		for dx := -reachAcross; dx <= reachAcross; dx++ {
			at := want.Add(image.Pt(dx, dy))
			free, cost := d.freeCells(at, whole, inBox)
			cost += abs(dx) + 6*abs(dy) + 4*(whole-free)
			if free >= min(whole, leastWidth) && cost < least {
				best, room, least = at, free, cost
			}
		}
	}
	d.write(best, room, span)
}

// freeCells returns how many cells from one on a label may take, up to a width, and the cost of covering them.
func (d *drawing) freeCells(at image.Point, width int, inBox bool) (free, cost int) {
	if before := at.Sub(image.Pt(1, 0)); before.X >= 0 && d.at(before).holds == text {
		return 0, 0
	}
	for ; free < width; free++ {
		switch c := d.at(at.Add(image.Pt(free, 0))); {
		case c.holds == blank:
		case c.holds == interior && inBox:
			cost++
		case c.holds == line && c.joins == west|east && c.glyph != "╳":
			cost += 2
		default:
			return free, cost
		}
	}
	return free, cost
}

func abs(n int) int { return max(n, -n) }
