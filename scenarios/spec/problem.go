package spec

import (
	"fmt"
	"strings"
)

// Problem is a mistake in a scenario, or a warning about one.
type Problem struct {
	// File is the file's name, or the flag at fault if Line is 0.
	File         string
	Line, Column int
	// Source is the line itself.
	Source     string
	What, Hint string
}

// Where returns the problem's place: "file:line:column", "file:line" in a CSV, or the flag.
func (p Problem) Where() string {
	if p.Line == 0 {
		return p.File
	}
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problems are all that is wrong with a scenario, in file order.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = fmt.Sprintf("%s: %s: %s", p.Where(), p.What, p.Hint)
	}
	return strings.Join(lines, "\n")
}
