// Package state says whether two runs have ended in the same place.
//
// They never end with the same bytes: names are generated, and times, UIDs and addresses
// are whatever they were. Those that the cluster gives are known by their look. What the
// reconciler itself makes up, such as a password, is learnt by comparing two calm runs
// that differ only in their seed and their clock.
//
// This package is not a stable API.
package state
