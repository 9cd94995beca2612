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
//   - provisioner. Keeps, for each cluster: a load balancer whose size is the replicas. Status: cloud.balancer.
//     Finalizer: example.com/balancer.
//   - saga. Keeps, for each cluster: a network, subnet, server, endpoint and record: all or none. Status: cloud.stack.
//     Finalizer: example.com/stack.
//   - notifier. Keeps, for each cluster: one notification for each generation that it sees. Status: cloud.notice.
//
// None makes Pods, so a lane gets a ReplicaSet-like controller alongside, or operator on a database. Each patches only
// its own part of the status, so they run beside each other too. The defaults are the safe choices.
//
//   - A call takes effect once. Option: once: token. The other ways, and what they cost: act-first repeats it after a
//     crash or a lost reply. mark-first may never make it. two-phase is safe while reads lag by less than tagWait.
//   - Checkpoints in the status. Option: checkpoints: true. The other ways, and what they cost: false starts again
//     after a crash.
//   - Cleanup. Option: cleanup: finalizer. The other ways, and what they cost: event has one chance, and none none. A
//     finalizer whose cleanup fails blocks the deletion.
//   - Fast path, and a periodic check. Option: fastPath: true, check: 5m. The other ways, and what they cost: with
//     check: off it never sees a change made outside. With no fast path, each reconcile is a call.
//   - Allow for lagging reads. Option: propagation: 1m. The other ways, and what they cost: below the lag, it replaces
//     each resource before that shows.
//   - Waiting is no error. Option: poll: 5s. The other ways, and what they cost: backoff doubles each wait.
//   - Transient and permanent errors. Option: errors: classify. The other ways, and what they cost: transient retries
//     a refusal for ever, and permanent gives up on a blip.
//   - When to retry. Option: retryAfter: backoff. The other ways, and what they cost: a duration is RequeueAfter.
//     backoff: {fast: 5} is the fast/slow limiter.
//   - Compensation. Option: compensate: true. The other ways, and what they cost: false leaves a saga's earlier steps.
//   - Circuit breaker. Option: breaker: false. The other ways, and what they cost: true opens after 5 failed calls in
//     a row, and tries one each minute.
//
// The condition's reason is Ready, Waiting, Retrying, Degraded (the breaker is open) or Failed (a terminal error). A
// saga that has rolled back starts again when the spec changes. One that has been complete replaces what goes missing,
// and never rolls back. Cleanup deletes what the status names and what bears the tag, last step first, and is always
// retried.
//
// This package is not a stable API.
package external
