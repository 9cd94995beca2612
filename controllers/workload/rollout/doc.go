// Package rollout is the arithmetic of Kubernetes' Deployment and ReplicaSet controllers, with no
// client and no objects. The lessons' controllers and simtest's both decide by it.
//
//	rolling.go     one step of a rolling update
//	proportion.go  a change of replicas in the middle of one
//	progress.go    the Progressing condition, and its deadline
//	victims.go     which Pods a ReplicaSet deletes first
//
// This package is not a stable API.
package rollout
