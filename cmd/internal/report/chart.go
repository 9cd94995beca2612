package report

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// charts prints a chart for each lane, all on one scale and one time axis.
func charts(p *term.Page, r *record.Recording) {
	setpoint, c, nameWidth := r.Setpoint(r.Output), chart.New(r, r.Duration, 5), 0
	for i := range r.Lanes {
		nameWidth = max(nameWidth, min(term.Width(term.Clean(r.Lanes[i].Name)), maxName))
	}
	margin := 2 + nameWidth + 1 + c.LabelWidth() + 2
	c.Columns = term.Columns - margin - 1

	p.Line()
	p.Line(term.Spaces(margin), p.Paint(term.Dim, "━━ "+r.Output+"   ┄┄ "+setpoint))
	for i := range r.Lanes {
		l := &r.Lanes[i]
		style := term.Good
		if l.Summary.Failed {
			style = term.Bad
		}
		lead := mark(p, l.Summary.Failed) + " " + p.Paint(term.Bold, term.Left(term.Shorten(term.Clean(l.Name), maxName), nameWidth))
		for _, line := range c.Draw(r.Series(l, r.Output), r.Series(l, setpoint), l.End) {
			p.Line(lead, term.Right(line.Label, c.LabelWidth()+1), " ", p.Paint(term.Dim, "┤"), paintCells(p, line.Cells, style))
			lead = term.Spaces(2 + nameWidth)
		}
		if i < len(r.Lanes)-1 {
			p.Line()
		}
	}
	axis, labels := c.Axis()
	for _, h := range happened(r) {
		if h.What != "" {
			axis[c.Column(min(h.at, r.Duration))] = '▲'
		}
	}
	p.Line(term.Spaces(margin-1), p.Paint(term.Dim, "└"+string(axis)))
	p.Line(term.Spaces(margin), p.Paint(term.Dim, labels))
}

func paintCells(p *term.Page, cells []rune, style term.Style) string {
	var b strings.Builder
	for len(cells) > 0 {
		n := slices.IndexFunc(cells, func(r rune) bool { return chart.IsOutput(r) != chart.IsOutput(cells[0]) })
		if n < 0 {
			n = len(cells)
		}
		if chart.IsOutput(cells[0]) {
			b.WriteString(p.Paint(style, string(cells[:n])))
		} else {
			b.WriteString(string(cells[:n]))
		}
		cells = cells[n:]
	}
	return b.String()
}
