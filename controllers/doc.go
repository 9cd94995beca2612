// Package controllers holds the designs that loopsim compares, one to a file.
//
// Read them in this order:
//
//	openloop.go      acts when told, and never looks
//	edge.go          acts on each event, and trusts it
//	level.go         takes an event as a hint, looks, and closes the gap it finds
//	watchdog.go      the same logic on a timer, with no events at all
//	cached.go        the same logic on a cache, which is sometimes behind
//	expectations.go  two ways to make that safe
//	names.go
//	ready.go         the same logic, counting the wrong thing
//
// For a database, package script has the watchdog and edge over again, and
// package operator the reconciler that gets it right. Package star runs a
// controller of your own, written in Starlark.
//
// Each is written as a real one would be. It calls a client and handles the
// errors; it does not know its scenario, cannot see the truth, and records
// nothing. Options are read once, in Setup, to pick the parts.
//
// The rest is what they share. design.go has [Design], which is all that a new
// controller implements, options.go the options of those with a work queue, and
// parts.go what those options pick from. docs/architecture.md adds one, step by step.
//
// This package is not a stable API.
package controllers
