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
// # Your real cluster
//
// In a trial, client-go may talk only to the simulated cluster. Anything else breaks supported, even if the reconciler
// ignores the error, and the report shows the call. Such a trial is not shrunk or recorded, since that would run it
// again.
//
//   - Loading a kubeconfig file is stopped as the file is loaded, whether it comes from KUBECONFIG, ~/.kube/config,
//     --kubeconfig, or a path given to clientcmd. A call of ctrl.GetConfigOrDie counts, even on a machine with no
//     kubeconfig.
//   - Making a client from any other config that has no Transport is stopped as the client is made. The config may be
//     in-cluster, from a Secret, loaded earlier, or written by hand.
//   - A client that has its own Transport, or was made before the trial (as in a package variable, TestMain or
//     BeforeSuite), is stopped before its request is sent, with one exception.
//   - Dialing an address that is not loopback, as a cloud SDK or a database driver does, is stopped before the socket
//     is opened, if the context is derived from one that simtest gave.
//
// The exception for clients needs all of these: the trial has also called mgr.GetConfig() or mgr.GetHTTPClient(); the
// call's context is not derived from one that simtest gave, or cannot be cancelled; and the call is a watch, or its
// client has no rate limit, as with ctrl.GetConfig(). client-go has no hook that tells such a request from a simulated
// one. It is sent, and the trial then fails before it sends another; on a connection that was already open, Go may end
// the test binary instead. A watch, or a stream such as logs, is not noticed.
//
// A program that the reconciler runs, such as kubectl or helm, finds no cluster. While a trial or a search runs,
// KUBECONFIG names a placeholder, which also takes the place of ~/.kube/config. KUBERNETES_SERVICE_HOST,
// KUBERNETES_SERVICE_PORT, KUBERNETES_MASTER and HELM_KUBEAPISERVER, if set, lead to port 0 of this machine. The
// program fails with an error that names the context simtest-hides-your-cluster-during-a-trial, and the reconciler
// gets that error. One that needs no cluster, such as helm template, works.
//
// These are not caught at all:
//
//   - A program that is given a kubeconfig's path, a server or an environment saved before the trial, or that ignores
//     KUBECONFIG; and one that a stuck trial starts after it was abandoned.
//   - Work that the reconciler hands to a goroutine started outside the trial, such as an envtest manager's.
//   - Traffic that does not go through client-go's REST client, if it is dialed with another context or none, uses a
//     connection that was already open, or goes to a loopback address, such as a local proxy or a kind cluster.
//   - A lookup through a net.Resolver of your own.
//
// In a trial, a DNS lookup stays in memory, and an unknown name gets a warning. For that, a test binary that imports
// simtest uses Go's own resolver.
//
// The environment is restored when no trial or search runs. envtest and other tests in the same binary work as usual,
// and load their own kubeconfig with t.Parallel too. A parallel test's subprocesses and in-cluster config do see the
// replaced variables, so give such a program --kubeconfig, or do not run that test in parallel. To fake a second
// cluster, use a fake clientset, or set Transport on a copy of mgr.GetConfig().
//
// This package is not a stable API.
package guard
