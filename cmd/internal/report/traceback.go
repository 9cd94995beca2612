package report

import (
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Traceback prints the calls that led to a script's failure, and a hint.
func Traceback(p *term.Page, f *record.Failure) {
	for _, line := range f.Lines() {
		p.Line("  ", term.Clean(line))
	}
	if f.Hint != "" {
		p.Para(2, term.Plain, term.Clean(f.Hint))
	}
}
