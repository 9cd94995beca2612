package star

import _ "embed" // for the starter

// Starter is a commented script to start from.
//
//go:embed examples/starter.star
var Starter string
