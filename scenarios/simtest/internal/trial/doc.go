// Package trial runs a real reconciler once, in a world and a bubble of its own, and judges it.
//
// It is to simtest what lab's world is to a scenario: a store, the loops that answer an
// operator, the process under test, the test's steps and a timeline of faults.
//
// This package is not a stable API.
package trial
