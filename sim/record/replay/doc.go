// Package replay computes the state of a lane at any point of its Recording: what
// the API server and the cache held, which events were in flight, what was queued,
// how far the current reconcile had got, and what was last measured and decided.
//
// Rewinding only moves a cursor. A [Replay] saves the state every few events, so a
// seek applies only a few events, however long the run is.
//
// Start with [Replay.Seek] and the [State] that it returns. apply.go advances a
// state by one event. process.go handles a controller with several processes,
// decisions.go its measurements and decisions, calls.go its queries and writes,
// and cache.go its stale cache entries. entities.go indexes the entities.
//
// This package is not a stable API.
package replay
