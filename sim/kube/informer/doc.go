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
// # Timing
//
// An event arrives after half a latency, drawn for that event, plus watchDelay. Events of a kind arrive one by one, and
// a reconcile can start between two. A list costs one latency, and watchDelay does not apply to it. A cache read takes
// no time. An object that leaves a cache's selector arrives as a deletion, with the labels and contents that it had
// before.
//
// # Faults
//
//   - After stallWatch, the cache catches up with events 1 ms apart. The controller gets every event, late.
//   - After apiOutage, the same happens once the watch has reconnected. It retries after 0.8 s, doubling to 30 s, and
//     jitter makes each wait up to twice as long.
//   - After breakWatch, the cache skips to the state of a new list. The controller gets one event for each object, and
//     a tombstone for each that has gone.
//   - After crashController, the cache starts again from a list, and the controller gets each object as an add. With
//     staleBy, the list is that far in the past, and the later events follow at their original pace.
//   - dropEvents, duplicateEvents and reorderEvents act on the channel. They spare the events of a list that carry no
//     change. A reordered event that nothing overtakes arrives a minute late.
//   - With shuffleOrder, events of different kinds that are due at one instant arrive in any order, and so do workers
//     and their calls. Nothing is delayed.
//
// The option staleBy stands for a first list at resourceVersion=0, which any API server may answer from its own cache.
// client-go sends that up to 0.34. From 0.35 (Kubernetes 1.35) it starts with a streaming list, which is consistent,
// and sends the old request only as a fallback: when the server has streaming lists off, the stream fails, or the
// client's WatchListClient feature is off.
//
// This package is not a stable API.
package informer
