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
// # Watches and caches
//
// An event arrives after half a latency, drawn on its own, plus watchDelay. Events of a kind arrive one by one and
// never overtake each other, and a reconcile can start between two. A cache read takes no time. An object that leaves
// a cache's selector arrives as a deletion, with the labels and contents that it had before.
//
//   - stallWatch. The cache: falls behind, then catches up with events 1 ms apart. The controller: hears everything,
//     late.
//   - apiOutage. The cache: the same, once the watch has reconnected: it retries after 0.8 s, doubling to 30 s, each
//     stretched by up to as much again. The controller: the same.
//   - breakWatch. The cache: skips to the state of a new list. The controller: hears one event for each object, and a
//     tombstone for each that has gone.
//   - crashController. The cache: starts again from a list. The controller: hears each object as an add.
//   - … with staleBy. The cache: starts that far in the past, and is told the rest at its original pace. The
//     controller: the same.
//   - dropEvents, duplicateEvents, reorderEvents. The cache: stays right. The controller: is misled.
//   - shuffleOrder. The cache: gets the events of different kinds that are due at one instant in any order. The
//     controller: its workers and their calls go in any order too. Nothing is later than it would be.
//
// A real watch never does the last three. They act between informer and handler, as a lossy channel or a message bus
// would, and they spare the events of a list that carry no change. A reordered event that nothing overtakes arrives a
// minute late.
//
// staleBy stands for a first list at resourceVersion=0, which any API server may answer from its own cache. client-go
// sends that up to 0.34. From 0.35 (Kubernetes 1.35) it starts with a streaming list, which is consistent, and sends
// the old request only as a fallback: when the server has streaming lists off, the stream fails, or the client's
// WatchListClient feature is off.
//
// This package is not a stable API.
package informer
