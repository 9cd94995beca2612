// Package term lays text out for a terminal: its width, its colour, and the
// control characters that a scenario from a stranger must not send it.
//
// This package is not a stable API.
package term
