// Package workload is Kubernetes' Deployment controller over its ReplicaSet
// controller: two loops, of which neither knows how the other works. The cluster
// stands for the Deployment.
//
//	deployment.go    one reconcile: find the new set, scale or roll, report
//	status.go        the status, and the revision history
//	replicaset.go    so many Pods of one image, in slow-start batches
//	expectations.go  its guard against a stale cache
//	rollout          the arithmetic of both
//
// This package is not a stable API.
package workload
