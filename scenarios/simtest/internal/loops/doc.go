// Package loops is the parts of a cluster that answer an operator: the scheduler, the kubelet,
// storage, and the controllers of the built-in kinds.
//
// Each is a level-triggered loop in a file of its own. Its changed method hears of every write,
// and only says which objects to look at again; its sync method reads what is true, and acts.
// They read the store itself and have no cache, so they are never stale and never conflict: the
// faults of a trial are for the controller under test. Only an outage holds them up.
//
// No loop wakes for a write to the status of its own object. So a status that a test or an
// operator has written stands until something else changes, and nobody fights over it.
//
// This package is not a stable API.
package loops
