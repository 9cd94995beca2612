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
// This package is not a stable API.
package external
