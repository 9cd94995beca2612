// Package informer keeps a controller's cache of one kind, and calls its handlers
// on each change. Events travel from the API server through a watch to the cache,
// and from there through a channel to the handlers.
//
// The watch has latency, and can stall or break, but it never drops, repeats or
// reorders an event. The cache therefore only holds states that were once true, in
// their true order. When a watch breaks, the informer lists again and synthesizes
// events for the difference, so intermediate states are never seen.
//
// The channel can drop, repeat and reorder events, as a full buffer or a message
// bus does. That misleads a controller that trusts events, but the cache stays
// correct.
//
// This package is not a stable API.
package informer
