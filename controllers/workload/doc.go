// Package workload holds Kubernetes' Deployment controller and its ReplicaSet controller.
// Neither loop knows how the other works. The cluster object plays the part of the Deployment.
//
//	deployment.go    one reconcile: find the new set, scale or roll, report
//	status.go        the status, and the revision history
//	replicaset.go    creates and deletes Pods, in slow-start batches
//	expectations.go  the ReplicaSet controller's guard against a stale cache
//	rollout          the arithmetic of both
//
// This package is not a stable API.
package workload
