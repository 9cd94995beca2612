// Package digest picks the few things worth telling from a loop that answers
// "how much". Such a controller passes on a timer, thousands of times, and
// nearly every pass is like the last.
//
// This package is not a stable API.
package digest
