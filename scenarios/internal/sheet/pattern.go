package sheet

import (
	"regexp"
	"sync"
)

// pattern compiles an expression when it is first used. To compile them all at the start would
// add a tenth to every command, and few read a CSV file.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
