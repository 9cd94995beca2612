// Package workload is Kubernetes' Deployment controller over its ReplicaSet
// controller: two loops, of which neither knows how the other works. The cluster
// stands for the Deployment.
//
//	deployment.go    one pass: find the new set, scale or roll, report
//	rolling.go       one step of a rolling update
//	proportion.go    a change of replicas in the middle of one
//	progress.go      the status, and the progress deadline
//	replicaset.go    so many Pods of one image, in slow-start batches
//	expectations.go  its guard against a stale cache
//	victims.go       which Pods go first
//
// This package is not a stable API.
package workload
