// Package replay works out how a lane stood at any point of its Recording: what
// the store and the cache held, what was on its way, what was queued, how far
// the current reconcile had got, and what was last measured and decided.
//
// Rewinding is only moving a cursor. A [Replay] keeps the state at every few
// events, so a seek applies a handful of them, however long the run.
//
// Start with [Replay.Seek], and the [State] that it returns. apply.go moves a state
// on by one event. process.go adds a controller's several processes, decisions.go
// what it measured and decided, calls.go what it asked and wrote, cache.go what its
// cache has wrong, and entities.go an index of the entities.
//
// This package is not a stable API.
package replay
