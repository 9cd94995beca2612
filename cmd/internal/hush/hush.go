// Package hush silences the standard logger, which loopsim never writes to.
//
// As it starts, Starlark reserves address space for a faster kind of integer. Under
// ulimit -v that fails, harmlessly, and it logs so, in every command. Packages start
// in order of their paths once their imports have, so this one comes first.
//
// This package is not a stable API.
package hush

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }
