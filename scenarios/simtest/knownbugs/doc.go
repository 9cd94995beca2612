// Package knownbugs has only tests. They check that simtest's default search finds the bugs that operators are known
// to have, and raises no alarm once those are fixed.
//
// Each file has one mechanism: a small reconciler, in which the field fixed chooses between the bug and its fix, and
// a workload. No scenario has an invariant, a fault or an allowance of its own. Most of the mechanisms are
// model-written readings of the reports of Sieve (OSDI 2022). None of the code is from the operators that it tested.
//
//	database_test.go  the custom resource, and the objects that are made for it
//	operator_test.go  what the reconcilers share
//	rig_test.go       the check of a pair, and of its row in docs/known-bugs.md
//
// This package is not a stable API.
package knownbugs
