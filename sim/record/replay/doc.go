// Package replay works out how a lane stood at any point of its Recording: what
// the store and the cache held, what was on its way, what was queued, how far
// the current pass had got, what was last measured and decided, and how each
// Postgres instance stood.
//
// Rewinding is only moving a cursor. A [Replay] keeps the state at every few
// events, so a seek applies a handful of them, however long the run.
//
// This package is not a stable API.
package replay
