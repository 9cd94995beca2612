// Package replay works out how a lane stood at any point of its Recording: what
// the store and the cache held, what was on its way, what was queued, how far
// the current pass had got, what was last measured and decided, and how each
// Postgres instance stood.
//
// Rewinding is only moving a cursor. A [Replay] keeps the state at every few
// events, so a seek applies a handful of them, however long the run.
//
// Start with [Replay.Seek], and the [State] that it returns. apply.go moves a state
// on by one event. process.go adds a controller's several processes, decisions.go
// what it measured and decided, and database.go the instances.
//
// This package is not a stable API.
package replay
