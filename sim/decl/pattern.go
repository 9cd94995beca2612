package decl

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled when it is first used. Compiling them all at startup would slow
// every command by a tenth.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
