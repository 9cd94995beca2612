// Package term lays out text for a terminal. It handles width and colour, and removes the control characters that an
// untrusted scenario could contain.
//
// This package is not a stable API.
package term
