package sheet

import (
	"regexp"
	"sync"
)

// pattern compiles an expression when it is first used. Compiling all of them at
// startup would slow every command by a tenth, and few commands read a CSV file.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
