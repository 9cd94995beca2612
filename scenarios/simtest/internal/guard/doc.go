// Package guard keeps a trial's code from reaching a real cluster through client-go.
//
// client-go has no global hook for requests, but it calls several package variables on the
// caller's goroutine: its kubeconfig codec, its feature gates and its metrics. The guard wraps
// those. A wrapper acts only on a goroutine in a trial's synctest bubble, so other tests in the
// same binary are not affected, even while a trial runs.
//
// It also takes the place of three things that a process shares, and that a bubble cannot: DNS, the
// default HTTP transport, and the handlers of utilruntime.HandleError.
//
// A subprocess has no such hooks. [HideCluster] replaces the environment variables that would
// lead it to a cluster, for the whole process, while any trial runs.
//
// Most of the hooks cannot return an error, and ctrl.GetConfigOrDie would answer one by exiting.
// So the guard notes a [Refusal], and ends the goroutine with [runtime.Goexit].
//
// This package is not a stable API.
package guard
