// Package pattern compiles regular expressions when they are first used. Compiling them all at startup would slow every
// command by a tenth.
//
// This package is not a stable API.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that returns the compiled expression.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
