// Package workqueue holds the keys that wait for a controller's workers.
//
// A queue holds keys, not events, so a burst of changes to one object costs one
// reconcile. A key is dirty from when it is added until a worker takes it, and
// processing from then until Done. Adding a dirty key does nothing. Adding a key
// that is processing queues it again after Done. So two workers never have the
// same key, and every change is followed by a reconcile that starts after it.
//
// The two queues differ in what an event does to a pending timer. In client-go's
// queue ([NewClassic]) the key runs at once, and the timer still fires later. In
// controller-runtime's queue ([NewPriority], its default since v0.23) a key has
// one entry, so the event cancels the timer.
//
// This package is not a stable API.
package workqueue
