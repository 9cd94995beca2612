// Package external holds the controllers whose state lies outside Kubernetes, where
// nothing is watched, collected or written in one transaction with a status.
//
// Three jobs share one loop. Read them in this order:
//
//	reconcile.go   the loop: finalizer, fast path, job, report
//	balancer.go    the provisioner's job: compare, and then reconcile
//	resources.go   make a resource, wait for it, and delete it
//	token.go       four ways to make a call once, of which this one is sure
//	actfirst.go
//	markfirst.go
//	twophase.go
//	notice.go      the notifier's job: the same call, with nothing to take back
//	saga.go        five steps, and the way back
//	finalizer.go   two places to clean up, of which this one is sure
//	onevent.go
//	fastpath.go    when a pass may skip the cloud
//	retry.go       which errors to try again, and when
//	breaker.go     when to stop calling
//
// This package is not a stable API.
package external
