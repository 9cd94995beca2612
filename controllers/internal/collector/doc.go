// Package collector gathers, in the background, what is too dear to ask for in
// every reconcile, and turns it into edges.
//
// A disk fills over hours. Reconciling every few seconds to find it still at
// 40% is correct, and wasteful. A collector keeps the last sample in memory, for
// a reconcile to read at no cost, and sends an event only when usage crosses the
// threshold. Like any event that one can be lost, so it does not replace a resync.
//
// This package is not a stable API.
package collector
