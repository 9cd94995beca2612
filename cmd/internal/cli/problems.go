package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// maxProblems is how many problems are shown for one file. A file with more is probably not a scenario at all.
const maxProblems = 100

func printError(p *term.Page, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			printError(p, err)
		}
		return
	}
	if problems, ok := errors.AsType[spec.Problems](err); ok {
		printProblems(p, problems, p.Paint(term.Bad, "error"))
		return
	}
	lead := p.Paint(term.Bad, "error") + ": "
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		p.Line(lead, term.Clean(line))
		lead = ""
	}
}

func warn(cmd *cobra.Command, warnings spec.Problems) {
	p := term.NewPage(cmd.ErrOrStderr())
	printProblems(p, warnings, p.Paint(term.Warn, "warning"))
	_ = p.Flush() // a warning that cannot be shown must not fail the command
}

// printProblems prints each problem as a compiler would: its position, the source line and a hint.
func printProblems(p *term.Page, problems spec.Problems, severity string) {
	const longest = 200
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		p.Line(p.Paint(term.Bold, term.Shorten(term.Clean(problem.Where()), longest)), ": ", severity, ": ", term.Shorten(term.Clean(problem.What), longest))
		if problem.Source != "" {
			number := term.Right(strconv.Itoa(problem.Line), 4)
			source, column := excerpt(problem.Source, problem.Column, term.Columns-len(number)-3)
			p.Line(p.Paint(term.Dim, number+" | "), source)
			p.Line(p.Paint(term.Dim, term.Spaces(len(number))+" | "), term.Spaces(column), p.Paint(term.Bad, "^"))
		}
		p.Para(2, term.Plain, term.Shorten(term.Clean(problem.Hint), 4*longest))
	}
	if more := len(problems) - maxProblems; more > 0 {
		p.Line(fmt.Sprintf("… and %d more", more))
	}
}

// excerpt returns the part of a line around a column that fits a width, and the column's position in that part.
func excerpt(line string, column, width int) (string, int) {
	runes := []rune(term.Clean(line))
	at := min(max(column-1, 0), len(runes))
	before, after := string(runes[:at]), string(runes[at:])
	if term.Width(before+after) <= 2*width { // a line that is only somewhat long is worth showing whole
		return before + after, term.Width(before)
	}
	if at > width/2 {
		before = "…" + string(runes[at-width/2:at])
	}
	if head, rest := term.Cut(after, width/2); rest != "" {
		after = head + "…"
	}
	return before + after, term.Width(before)
}

// printWarning prints a warning that has no position in a file.
func printWarning(cmd *cobra.Command, text string) {
	p := term.NewPage(cmd.ErrOrStderr())
	p.Hang(p.Paint(term.Warn, "warning")+": ", len("warning: "), term.Plain, text)
	_ = p.Flush() // a warning that cannot be shown must not fail the command
}
