package report

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// charts prints a chart for each lane, all on one scale and one time axis.
func charts(p *term.Page, r *record.Recording, verdictOf func(lane int) record.Verdict) {
	c, nameWidth := chart.New(r, r.Duration, chartRows(r)), nameWidth(r)
	margin := 2 + nameWidth + 1 + c.LabelWidth() + 2
	c.Columns = term.Columns - margin - 1

	p.Line()
	p.Line(term.Spaces(margin), p.Paint(term.Dim, c.Legend()))
	for i := range r.Lanes {
		l := &r.Lanes[i]
		style := VerdictStyle(verdictOf(i))
		lead := Mark(p, verdictOf(i)) + " " + p.Paint(term.Bold, term.Left(shortLane(l.Name), nameWidth))
		for _, line := range c.Draw(l, r.Duration) {
			p.Line(lead, term.Right(line.Label, c.LabelWidth()+1), " ", p.Paint(term.Dim, "┤"), paintCells(p, line.Cells, style))
			lead = term.Spaces(2 + nameWidth)
		}
		if i < len(r.Lanes)-1 {
			p.Line()
		}
	}
	axis, labels := c.Axis()
	for _, h := range firedEntries(r) {
		if h.What != "" {
			axis[c.Column(h.at)] = '▲'
		}
	}
	p.Line(term.Spaces(margin-1), p.Paint(term.Dim, "└"+string(axis)))
	p.Line(term.Spaces(margin), p.Paint(term.Dim, labels))
}

// chartRows returns the most rows that a lane's chart may take.
func chartRows(r *record.Recording) int {
	switch {
	case chart.New(r, r.Duration, 5).IsCurve():
		return min(max(24/len(r.Lanes), 5), 10)
	case r.ObservedOf(r.Output) != nil: // a dot is placed only to the nearest row
		return min(max(16/len(r.Lanes), 5), 8)
	case r.Unit(r.Output).IsShare(): // one row each for 1, a fraction and 0
		return 3
	case r.Unit(r.Output).IsCount():
		return 5
	default:
		return 4
	}
}

func paintCells(p *term.Page, cells []rune, style term.Style) string {
	styleOf := func(cell rune) term.Style {
		switch {
		case cell == chart.Trouble:
			return term.Warn
		case chart.IsOutput(cell):
			return style
		default:
			return term.Plain
		}
	}
	var b strings.Builder
	for len(cells) > 0 {
		n := slices.IndexFunc(cells, func(r rune) bool { return styleOf(r) != styleOf(cells[0]) })
		if n < 0 {
			n = len(cells)
		}
		b.WriteString(p.Paint(styleOf(cells[0]), string(cells[:n])))
		cells = cells[n:]
	}
	return b.String()
}
