// Package state reports whether two runs have ended in the same state.
//
// Two runs never end with the same bytes, because generated names, times, UIDs and addresses differ. The values
// that the cluster assigns are recognized by their format. The values that the reconciler generates, such as a
// password, are found by comparing two fault-free runs that differ only in their seed and their clock.
//
// This package is not a stable API.
package state
