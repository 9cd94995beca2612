// Package collector measures in the background what is too expensive to query in every
// reconcile, and sends an event when a measurement changes.
//
// A disk fills over hours. Reconciling every few seconds to find it still at 40% is correct,
// but wasteful. A collector keeps the last sample in memory, for a reconcile to read at no
// cost, and sends an event only when usage crosses the threshold. That event can be lost like
// any other, so it does not replace a resync.
//
// This package is not a stable API.
package collector
