// Package workqueue holds the keys that wait for a controller's workers.
//
// A queue holds keys and not events, so a burst of changes to one object costs
// one pass. A key is dirty from when it is added until a worker takes it, and
// processing from then until Done. Adding a dirty key does nothing; adding one
// that is processing runs it once more, afterwards. So no two workers ever
// have one key, and no change goes without a pass that starts after it.
//
// The two queues differ in what an event does to a pending timer. In client-go's
// ([NewClassic]) the key runs now and the timer fires later all the same. In
// controller-runtime's ([NewPriority], its default since v0.23) a key has one
// entry, and the event uses it up.
//
// This package is not a stable API.
package workqueue
