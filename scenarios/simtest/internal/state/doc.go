// Package state compares how a trial ended with how runs without faults end.
//
// Two runs never end with the same bytes, because generated names, times, UIDs and addresses differ. The values
// that the cluster assigns are recognized by their format. The values that the reconciler generates, such as a
// password, are found by comparing fault-free runs that differ only in their seed and their clock.
//
//	state.go, configs.go     what is kept of a run: its objects, its deletions, and the configuration that each Pod has read
//	groups.go, fields.go     which objects of two runs correspond, and which of their fields can be compared
//	reference.go, copies.go  what fault-free runs have in common
//	compare.go, recovery.go  the checks against that
//	rules.go, changes.go     what a test ignores; what one write changed
//
// This package is not a stable API.
package state
