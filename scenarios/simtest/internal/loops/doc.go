// Package loops is the parts of a cluster that answer a real operator.
//
// The scheduler, kubelets, node lifecycle and volumes are those of the lessons, in plant/nodes and plant/storage.
// This package shows them real objects, and writes what they decide:
//
//	node.go, scheduler.go                    Nodes, and what a Pod asks of one
//	podobjects.go, podreport.go              Pods, and their statuses
//	container.go, podneeds.go, readiness.go  what a container waits for
//	guest.go                                 a container that runs a test's own program
//	claimobjects.go                          claims
//
// The other files are the controllers of the built-in kinds, with one level-triggered loop for each. Its changed
// method hears of every write, and only says which objects to sync; its sync method reads what is true, and acts.
// They read the store itself and have no cache, so they are never stale and never conflict: the
// faults of a trial are for the controller under test. Only an outage holds them up.
//
// No loop wakes for a write to the status of its own object. So a status that a test or an
// operator has written stands until something else changes, and nobody fights over it.
//
// This package is not a stable API.
package loops
