// Package external holds the controllers whose state is outside Kubernetes. There, nothing can
// be watched, garbage collected, or written in one transaction with a status.
//
// Three jobs share one loop. Read them in this order:
//
//	reconcile.go   the loop: finalizer, fast path, job, report
//	balancer.go    the provisioner's job: compare, and then act
//	resources.go   make a resource, wait for it, and delete it
//	token.go       four ways to make a call only once; this is the reliable one
//	actfirst.go
//	markfirst.go
//	twophase.go
//	notice.go      the notifier's job: a call that cannot be undone
//	saga.go        five steps, and their rollback
//	finalizer.go   two ways to clean up; this is the reliable one
//	onevent.go
//	fastpath.go    when a reconcile may skip the cloud
//	retry.go       which errors to try again, and when
//	breaker.go     when to stop calling
//
// # The controllers
//
// For each cluster:
//
//   - The provisioner keeps a load balancer whose size is the number of replicas. Its status is cloud.balancer, and its
//     finalizer is example.com/balancer.
//   - The saga keeps a network, a subnet, a server, an endpoint and a record: either all or none. Its status is
//     cloud.stack, and its finalizer is example.com/stack.
//   - The notifier sends one notification for each generation that it sees. Its status is cloud.notice.
//
// None of them creates Pods, so a lane gets a ReplicaSet-like controller alongside, or the operator on a database. Each
// patches only its own part of the status, so they can run together.
//
// # Options
//
// The defaults are the safe choices. Each item begins with one:
//
//   - "once: token" makes a call take effect once. With act-first, a crash or a lost reply repeats the call. With
//     mark-first, it may never be made. With two-phase, it is safe while reads lag by less than tagWait.
//   - "checkpoints: true" records progress in the status. Without them, the job starts again after a crash.
//   - "cleanup: finalizer" blocks the deletion until the cleanup succeeds. With event, the cleanup has only one chance,
//     and with none there is no cleanup.
//   - "fastPath: true" lets a reconcile skip the cloud. Without it, each reconcile makes a call.
//   - "check: 5m" reads the cloud periodically. With off, a change made outside Kubernetes is never seen.
//   - "propagation: 1m" allows for lagging reads. If it is less than the lag, each resource is replaced before it
//     shows.
//   - "poll: 5s" waits for a resource without returning an error. With backoff, each wait is twice the last.
//   - "errors: classify" retries only transient errors. With transient, a refusal is retried for ever. With permanent,
//     the controller gives up after a brief failure.
//   - "retryAfter: backoff" uses the queue's rate limiter, which "backoff: {fast: 5}" makes the fast/slow one. A
//     duration is used as RequeueAfter.
//   - "compensate: true" rolls back the earlier steps of a saga that fails. With false, they remain.
//   - "breaker: false" has no circuit breaker. With true, it opens after 5 failed calls in a row, and then allows one
//     call each minute.
//
// # Status and cleanup
//
// The condition's reason is Ready, Waiting, Retrying, Degraded (the breaker is open) or Failed (a terminal error). A
// saga that has rolled back starts again when the spec changes. One that has been complete replaces what goes missing,
// and never rolls back. Cleanup deletes what the status names and what bears the tag, last step first, and is always
// retried.
//
// This package is not a stable API.
package external
