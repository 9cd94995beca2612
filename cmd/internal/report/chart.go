package report

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// chart is the frame that all lanes' charts share.
type chart struct {
	end            record.Time
	columns, rows  int
	least, highest float64
}

// charts prints a chart for each lane, all on one scale and one time axis.
func charts(p *term.Page, r *record.Recording) {
	setpoint := r.Setpoint(r.Output)
	c := chart{end: r.Duration, least: math.Inf(1), highest: math.Inf(-1)}
	nameWidth := 0
	for i := range r.Lanes {
		l := &r.Lanes[i]
		nameWidth = max(nameWidth, min(term.Width(term.Clean(l.Name)), maxName))
		for _, signal := range []string{r.Output, setpoint} {
			least, highest := r.Series(l, signal).Range(0, l.End)
			c.least, c.highest = min(c.least, least), max(c.highest, highest)
		}
	}
	labelWidth := len(number(c.highest))
	margin := 2 + nameWidth + 1 + labelWidth + 2
	c.columns = term.Columns - margin - 1
	c.rows = min(int(c.highest-c.least)+1, 5)

	p.Line()
	p.Line(term.Spaces(margin), p.Paint(term.Dim, "━━ "+r.Output+"   ┄┄ "+setpoint))
	for i := range r.Lanes {
		l := &r.Lanes[i]
		style := term.Good
		if l.Summary.Failed {
			style = term.Bad
		}
		lead := mark(p, l.Summary.Failed) + " " + p.Paint(term.Bold, term.Left(term.Shorten(term.Clean(l.Name), maxName), nameWidth))
		for _, line := range c.draw(r.Series(l, r.Output), r.Series(l, setpoint), l.End) {
			p.Line(lead, term.Right(line.label, labelWidth+1), " ", p.Paint(term.Dim, "┤"), paintCells(p, line.cells, style))
			lead = term.Spaces(2 + nameWidth)
		}
		if i < len(r.Lanes)-1 {
			p.Line()
		}
	}
	axis, labels := c.axis(happened(r))
	p.Line(term.Spaces(margin-1), p.Paint(term.Dim, "└"+axis))
	p.Line(term.Spaces(margin), p.Paint(term.Dim, labels))
}

func number(x float64) string { return record.Value(x).Format(decl.NoUnit) }

type line struct {
	label string
	cells []rune
}

const setpointCells = "┄┆"

func paintCells(p *term.Page, cells []rune, style term.Style) string {
	var b strings.Builder
	for len(cells) > 0 {
		isOutput := func(r rune) bool { return r != ' ' && !strings.ContainsRune(setpointCells, r) }
		n := slices.IndexFunc(cells, func(r rune) bool { return isOutput(r) != isOutput(cells[0]) })
		if n < 0 {
			n = len(cells)
		}
		if isOutput(cells[0]) {
			b.WriteString(p.Paint(style, string(cells[:n])))
		} else {
			b.WriteString(string(cells[:n]))
		}
		cells = cells[n:]
	}
	return b.String()
}

func (c *chart) row(value float64) int {
	if c.highest == c.least {
		return 0
	}
	return int(math.Round((value - c.least) / (c.highest - c.least) * float64(c.rows-1)))
}

// rowBeside is like row, but never puts a value on the row of a setpoint that
// it misses: on a coarse scale, 99 of 100 must not look right.
func (c *chart) rowBeside(value, setpoint float64) int {
	row := c.row(value)
	switch {
	case row != c.row(setpoint) || value == setpoint:
		return row
	case value > setpoint:
		return row + 1
	default:
		return row - 1
	}
}

// span returns the times that a column covers, ends included.
func (c *chart) span(column int) (from, to record.Time) {
	edge := func(i int) record.Time {
		return record.Time(math.Ceil(float64(c.end) * float64(i) / float64(c.columns)))
	}
	if column == c.columns-1 {
		return edge(column), c.end
	}
	return edge(column), max(edge(column+1)-1, edge(column))
}

func (c *chart) column(t record.Time) int {
	return min(int(float64(t)/float64(c.end)*float64(c.columns)), c.columns-1)
}

// draw returns a lane's lines, top first, without the rows that it leaves empty.
// A column shows the extremes of its time, so that no brief spike is lost.
func (c *chart) draw(output, setpoint record.Series, end record.Time) []line {
	lines := make([]line, c.rows+2) // with a spare row below and above, for rowBeside
	for i := range lines {
		lines[i].cells = slices.Repeat([]rune{' '}, c.columns)
	}
	label := func(row int, value float64) { lines[row+1].label = number(value) }
	wantBefore, before := c.row(setpoint[0].Value), c.rowBeside(output[0].Value, setpoint[0].Value)
	label(before, output[0].Value)
	for x := range c.columns {
		from, to := c.span(x)
		if from > end {
			break
		}
		want := setpoint.At(to)
		for y := min(wantBefore, c.row(want)); y <= max(wantBefore, c.row(want)); y++ {
			lines[y+1].cells[x] = '┆'
		}
		wantBefore = c.row(want)
		lines[wantBefore+1].cells[x] = '┄'

		least, highest := output.Range(from, to)
		low, high, after := c.rowBeside(least, want), c.rowBeside(highest, want), c.rowBeside(output.At(to), want)
		if least == output.At(from-1) || from == 0 && least == output[0].Value {
			low = min(before, after)
		}
		if highest == output.At(from-1) || from == 0 && highest == output[0].Value {
			high = max(before, after)
		}
		low, high = min(low, before, after), max(high, before, after)
		for y := low; y <= high; y++ {
			lines[y+1].cells[x] = joint(y == before, y == after, y < high, y > low)
		}
		before = after
	}
	least, highest := output.Range(0, end)
	want := setpoint.At(end)
	wantLeast, wantHighest := setpoint.Range(0, end)
	for _, v := range []float64{wantLeast, wantHighest, least, highest, output.At(end), want} { // the later wins a shared row
		if row := c.rowBeside(v, want); !blank(lines[row+1]) {
			label(row, v)
		}
	}
	for row := 0; row < c.rows && c.rows == int(c.highest-c.least)+1; row++ { // a row to a Pod
		label(row, c.least+float64(row))
	}
	for blank(lines[0]) {
		lines = lines[1:]
	}
	slices.Reverse(lines)
	for blank(lines[0]) {
		lines = lines[1:]
	}
	return lines
}

func blank(l line) bool { return !slices.ContainsFunc(l.cells, func(r rune) bool { return r != ' ' }) }

// joint returns the heavy line that leaves a cell in these directions.
func joint(left, right, up, down bool) rune {
	i := 0
	for bit, set := range []bool{left, right, up, down} {
		if set {
			i |= 1 << bit
		}
	}
	return []rune(" ╸╺━╹┛┗┻╻┓┏┳┃┫┣╋")[i]
}

// axis returns the time axis, with a mark at each action, and its labels.
func (c *chart) axis(happenings []happening) (axis, labels string) {
	line := slices.Repeat([]rune{'─'}, c.columns)
	for _, t := range record.Ticks(0, c.end, c.columns/9) {
		x, text := c.column(t), t.Exact()
		line[x] = '┬'
		width := utf8.RuneCountInString(text)
		if at := min(max(x-(width-1)/2, 0), c.columns+1-width); at == 0 || at > utf8.RuneCountInString(labels) {
			labels = term.Left(labels, at) + text
		}
	}
	for _, h := range happenings {
		if h.What != "" {
			line[c.column(h.at)] = '▲'
		}
	}
	return string(line), labels
}
