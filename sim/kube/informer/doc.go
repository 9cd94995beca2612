// Package informer keeps a controller's cache of one kind, and tells its
// handlers of each change.
//
//	store --watch--> cache --channel--> handlers
//
// The watch is late, and can stall or break, but never drops, repeats or
// reorders an event: the cache only ever holds states that were once true, in
// the order they were. When a watch breaks, the informer lists again and makes
// up events for the difference, so the states in between vanish.
//
// The channel is where events are dropped, repeated and reordered, as they are
// by a full buffer or a message bus. That misleads a controller that trusts
// events, and leaves the cache right.
//
// This package is not a stable API.
package informer
