package record

import (
	"fmt"
	"strings"
)

// Failure is a mistake in a script, or a limit that it has met.
type Failure struct {
	What string `json:"what"`
	Hint string `json:"cure,omitempty"`
	// Traceback has the outermost call first, and is never empty.
	Traceback []Frame `json:"traceback"`
}

// Frame is one call of a traceback.
type Frame struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column,omitempty"`
	Function string `json:"function"`
	// Source is the line itself.
	Source string `json:"source,omitempty"`
	// Skipped counts the calls after this one that a long traceback leaves out.
	Skipped int `json:"skipped,omitempty"`
}

// Where returns "file:line".
func (f Frame) Where() string { return fmt.Sprintf("%s:%d", f.File, f.Line) }

// Innermost returns the frame in which it failed.
func (f *Failure) Innermost() Frame { return f.Traceback[len(f.Traceback)-1] }

const failedAt = "failed at "

// Error formats the failure for [Lane.Stopped].
func (f *Failure) Error() string { return failedAt + f.Innermost().Where() + ": " + f.What }

// IsFailure reports whether the reason why a lane was stopped is a [Failure].
func IsFailure(stopped string) bool { return strings.HasPrefix(stopped, failedAt) }

// Lines returns the traceback as text.
func (f *Failure) Lines() (lines []string) {
	for _, frame := range f.Traceback {
		lines = append(lines, frame.Where()+": in "+frame.Function)
		if source := strings.TrimSpace(frame.Source); source != "" {
			lines = append(lines, "  "+source)
		}
		if frame.Skipped > 0 {
			lines = append(lines, "… and "+Plural(frame.Skipped, "more call"))
		}
	}
	return lines
}
