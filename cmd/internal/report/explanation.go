package report

import (
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// Explanations prints each question, with its links beside their times.
func Explanations(p *term.Page, clock record.Clock, explanations []diagnosis.Explanation) {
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

// WhatIfs prints the outcome of each what-if rerun of a lane.
func WhatIfs(p *term.Page, all []lab.WhatIf) {
	if len(all) == 0 {
		return
	}
	p.Line()
	p.Para(2, term.Accent, lab.WhatIfHeading)
	for _, w := range all {
		p.Hang("  "+Mark(p, w.Verdict)+" ", 4, term.Plain, w.Sentence())
	}
}
