// Package simtest runs an unmodified controller-runtime reconciler against a simulated
// cluster, from go test. It needs no binaries, its time is virtual, and a seed repeats a run exactly.
//
// A [Scenario] has a scheme, some objects and the controller's own SetupWithManager. [Run]
// plays it once, under any [Fault] that it lists. [Explore] plays it many times, with crashes,
// stalled watches, lost replies and the like at the moments that are likeliest to hurt, and
// shrinks what breaks it to the few faults that matter.
//
// The manager, controllers, work queues, rate limiters, handlers and predicates are the real
// ones, in a [testing/synctest] bubble. So time.Now, RequeueAfter, backoff and timeouts all
// follow a clock that jumps whenever every goroutine is blocked. The client and the cache
// are loopsim's: calls take time, caches lag, Pods start and garbage is collected.
//
// [Test] runs the body of a test that was written for envtest.
//
// Besides the user's own [Invariant]s, every trial is held to [Converges] and the other
// built-in ones. A panic, a goroutine that is stuck on real I/O, and a call that
// the simulator does not support each fail the test with a message that says so.
//
// This is loopsim's one stable Go API. The how-to is docs/simtest.md.
package simtest
