// Package controllers holds the designs that loopsim compares, one to a file.
//
// Read them in this order:
//
//	openloop.go      acts when told, and never checks
//	feedforward.go   the same, on a linear plant
//	edge.go          acts on each event, and trusts it
//	level.go         takes an event as a hint, reads the state, and closes the gap
//	watchdog.go      the same logic on a timer, with no events at all
//	cached.go        the same logic on a cache, which is sometimes behind
//	expectations.go  two ways to make that safe
//	names.go
//	ready.go         the same logic, counting the wrong thing
//
// For a database, package runbook has another watchdog and another edge-triggered controller,
// and package operator has the reconciler that gets it right. Package star runs a controller
// of your own, written in Starlark.
//
// Each controller is written as a real one would be. It calls a client and handles the errors.
// It does not know its scenario, cannot see the true state, and records nothing. A common
// mistake is a type in a file of its own, such as notfound.go, which Setup builds when an
// option asks for it.
//
// The other files are shared. design.go has [Design], which is all that a new controller
// implements, and variants.go lets one type name stand for two designs. options.go has the
// options of the controllers with a work queue, and parts.go has the parts that those options
// select. docs/contributing.md adds a controller step by step.
//
// # Behaviour
//
//   - At time 0, a level-triggered controller reconciles once. The edge controller gets no event.
//   - The status has observedGeneration, and the count of Pods before the controller acted. It is patched last, only if
//     it changed, and not after an error. The edge and open-loop controllers write no status, and never retry.
//   - Surplus Pods are deleted unready first, and then newest first. NotFound on a delete counts as success.
//   - The edge controller lists Pods live only to choose which to delete. It replaces a Pod once, when it first sees
//     that Pod terminating or gone.
//   - The open-loop controller creates and deletes Pods by number, so it reads nothing.
//   - With "counts: ready", a controller reconciles on each sample, and creates desired minus ready Pods at most once a
//     sample. It deletes only once ready has reached desired. If the sensor has no period, every read is a sample, so
//     an event-driven controller creates Pods without pause until the first are ready, as a real one would.
//
// This package is not a stable API.
package controllers
