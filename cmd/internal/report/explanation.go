package report

import (
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

// Explanations prints each question, with its links beside their times.
func Explanations(p *term.Page, clock record.Clock, explanations []why.Explanation) {
	for _, x := range explanations {
		p.Line()
		p.Para(2, term.Accent, x.Question)
		width := x.TimeWidth(clock)
		for _, link := range x.Links {
			timed(p, clock.Stamp(link.At), width, link.Text)
		}
	}
}

func timed(p *term.Page, stamp string, width int, text string) {
	p.Hang("  "+p.Paint(term.Dim, term.Right(stamp, width))+"  ", width+4, term.Plain, text)
}
