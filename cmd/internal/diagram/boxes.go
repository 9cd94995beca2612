package diagram

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/sim/record"
)

func (d *drawing) drawContents(parent *item) {
	for _, it := range parent.children {
		switch {
		case it.cells.Empty():
		case it.isRound():
			d.write(it.cells.Min, it.cells.Dx(), Span{term.Plain, "(" + spanOf(it.box.Title).Text + ")"})
		case it.isSection() || it.isFramed() && (it.cells.Dy() > 1 || len(it.children) > 0):
			d.drawFrame(it)
			d.drawLines(it)
			d.drawContents(it)
		default:
			d.drawSmall(it)
		}
	}
}

// markOf returns the character that says how a box stands, in place of its colour.
func markOf(b *cluster.Box) string {
	switch {
	case b.Lacking:
		return "?"
	case b.Believed:
		return "≠"
	case b.Phase == record.Stopping:
		return "×"
	case b.Health != record.Healthy || b.Phase == record.Halted:
		return "!"
	case b.Leads:
		return "★"
	case b.Phase == record.Starting:
		return "◐"
	case b.Phase == record.Waiting:
		return "○"
	case b.Fill == 0 && b.Border == 0:
		return ""
	default:
		return "●"
	}
}

// besideTitle returns the texts that share the row of a box's title.
func (it *item) besideTitle() []Span {
	spans := slices.Clone(it.badges)
	for _, t := range it.box.Lines {
		if t.Text != "" && it.isBeside(t.Y) {
			spans = append(spans, spanOf(t))
		}
	}
	return spans
}

// drawSmall draws a box without borders: its mark and name, and then its lines.
func (d *drawing) drawSmall(it *item) {
	b, at, width := it.box, it.cells.Min, it.cells.Dx()
	used := d.write(at, width, Span{styleOf(b.Tone, false), markOf(b)})
	at, width = at.Add(image.Pt(used, 0)), width-used
	name := spanOf(b.Title)
	name.Text = shorten(name.Text, width)
	for _, g := range b.Gauges {
		if it.isBeside(g.Y + g.H/2) {
			left := max(d.column(g.X), at.X+term.Width(name.Text)+1)
			cells := it.cells.Max.X - left
			d.write(image.Pt(left, at.Y), cells, bar(g, cells))
		}
	}
	rows := it.foldLines(it.cells.Dy()-1, width)
	if it.cells.Dy() == 1 {
		d.write(at, width, fitting(width, slices.Concat([]Span{name}, it.besideTitle(), slices.Concat(rows...)))...)
		return
	}
	d.write(at, width, fitting(width, append([]Span{name}, it.besideTitle()...))...)
	for y, row := range rows {
		d.write(at.Add(image.Pt(0, y+1)), width, row...)
	}
}

// fitting returns the first span, and as many more as fit a width. The last may be cut short if enough of it is left.
func fitting(width int, spans []Span) []Span {
	const leastLeft = 10
	for n := len(spans); n > 1; n-- {
		if widthOf(spans[:n]) <= width || widthOf(spans[:n-1])+1+leastLeft <= width {
			return spans[:n]
		}
	}
	return spans[:1]
}

// shorten cuts a name in the middle, if there is room for that to help.
func shorten(name string, width int) string {
	if width < 3 {
		return name
	}
	return term.Shorten(name, width)
}

func (d *drawing) drawFrame(it *item) {
	b, r := it.box, it.cells
	style := styleOf(pick(b.Border > 0, b.Tone, cluster.Muted), false)
	across, down := pick(b.Dashed, "┄", "─"), pick(b.Dashed, "┆", "│")
	rule := func(y int, left, right string) {
		for x := r.Min.X; x < r.Max.X; x++ {
			d.put(image.Pt(x, y), pick(x == r.Min.X, left, pick(x == r.Max.X-1, right, across)), style, pick(y == r.Min.Y, heading, border))
		}
	}
	if it.isSection() {
		rule(r.Min.Y, "├", "┤")
	} else {
		for y := r.Min.Y + 1; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				side := x == r.Min.X || x == r.Max.X-1
				d.put(image.Pt(x, y), pick(side, down, " "), pick(side, style, term.Plain), pick(side, border, interior))
			}
		}
		if _, foot := it.edges(it.brevity); foot > 0 || len(it.children) == 0 {
			rule(r.Max.Y-1, "╰", "╯")
		}
		rule(r.Min.Y, "╭", "╮")
	}
	title, beside := spanOf(b.Title), it.besideTitle()
	if mark := markOf(b); mark != "●" && mark != "" {
		title.Text = mark + title.Text
	}
	if r.Dy() == 1 {
		beside = append(beside, slices.Concat(it.foldLines(1, r.Dx())...)...)
	}
	if it.hidden > 0 {
		beside = append(beside, Span{term.Dim, "+" + strconv.Itoa(it.hidden)})
	}
	room := r.Dx() - 2
	title.Text = shorten(title.Text, room)
	if len(beside) > 1 {
		beside = fitting(room-term.Width(title.Text)-1, beside)
	}
	used := d.write(r.Min.Add(image.Pt(1, 0)), room, title)
	width := min(widthOf(beside), room-used-1)
	d.write(image.Pt(r.Max.X-1-width, r.Min.Y), width, beside...)
}

// drawLines draws the text of a framed box.
func (d *drawing) drawLines(it *item) {
	r := it.cells
	if len(it.children) > 0 {
		for _, l := range it.lines {
			if !l.cells.Empty() {
				d.drawRow(l.cells.Min, l.cells.Dx(), l)
			}
		}
		return
	}
	if r.Dy() == 1 {
		return
	}
	first := r.Min.Add(image.Pt(1, 1))
	for y, row := range it.foldLines(r.Dy()-1, r.Dx()-2) {
		d.write(first.Add(image.Pt(0, y)), r.Dx()-2, row...)
	}
}

// drawRow draws a row of a box that has children. Its last text stays at the right if the picture has it there.
func (d *drawing) drawRow(at image.Point, width int, l *item) {
	spans := l.spans(width)
	if n := len(l.texts); n > 0 && len(l.gauges) == 0 && l.texts[n-1].X > l.place.X+l.place.W/2 {
		last := min(widthOf(spans[n-1:]), width)
		d.write(at.Add(image.Pt(width-last, 0)), last, spans[n-1])
		spans, width = spans[:n-1], width-last-1
	}
	d.write(at, width, spans...)
}

// spans returns the texts of a row, and then its gauges in what is left of a width.
func (it *item) spans(width int) (spans []Span) {
	const leastBar, mostBar = 4, 12
	for _, t := range it.texts {
		spans = append(spans, spanOf(t))
	}
	for _, g := range it.gauges {
		if cells := min(width-widthOf(spans)-1, mostBar); cells >= leastBar {
			spans = append(spans, bar(g, cells))
		}
	}
	return spans
}

// bar draws a gauge in some cells. A thin one is a rule, as in a fraction.
func bar(g cluster.Gauge, cells int) Span {
	const thin = 4
	cells = max(cells, 0)
	filled := min(max(int(math.Round(g.Fraction*float64(cells))), 0), cells)
	return Span{styleOf(g.Tone, false), strings.Repeat(pick(g.H < thin, "─", "█"), filled) + strings.Repeat("░", cells-filled)}
}

// foldLines returns a box's lines in at most some rows, and at least one. If they do not all fit, those that tell of
// trouble come first, the gauges lose their bars, and the last row has the rest.
func (it *item) foldLines(most, width int) (rows [][]Span) {
	if len(it.lines) <= most {
		for _, l := range it.lines {
			rows = append(rows, l.spans(width))
		}
		return rows
	}
	for _, l := range it.lines {
		if l.isContinuation {
			continue
		}
		row := l.spans(pick(len(l.texts) > 0, 0, width))
		if l.whole != "" {
			row[0].Text = essence(term.Clean(l.whole), width)
		}
		rows = append(rows, row)
	}
	most = max(most, 1)
	if len(rows) <= most {
		return rows
	}
	calm := func(row []Span) int {
		return pick(slices.ContainsFunc(row, func(s Span) bool { return s.Style == term.Bad || s.Style == term.Warn }), 0, 1)
	}
	slices.SortStableFunc(rows, func(a, b []Span) int { return calm(a) - calm(b) })
	return append(rows[:most-1], fitting(width, slices.Concat(rows[most-1:]...)))
}

// essence returns a text or, if that is too wide, what follows its label, as long as that fits.
func essence(text string, width int) string {
	if _, value, found := strings.Cut(text, ": "); found && term.Width(text) > width && term.Width(value) <= width {
		return value
	}
	return text
}
