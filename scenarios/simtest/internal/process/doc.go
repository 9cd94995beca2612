// Package process runs real controller-runtime managers as the processes of a lane's controller.
//
// The manager, its controllers, their queues, rate limiters, handlers and predicates are the
// library's own. The client, the cache and the event recorders are ours, over the same
// connection and informers that a built-in controller has, so every fault applies to both alike.
//
// A crash cannot kill a goroutine. It cancels the manager's context, and any call that the
// dead incarnation makes from then on blocks until the trial is over.
//
// This package is not a stable API.
package process
