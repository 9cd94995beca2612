// Package gitops is Argo CD's application controller: a loop whose setpoint is in
// Git, and whose plant is the spec of a cluster.
//
//	syncer.go     one reconcile: fetch if due, compare, sync
//	heal.go       self-heal, which undoes drift
//	retry.go      retries of a sync that fails
//	alertonly.go  with automated sync off, every difference is only reported
//
// This package is not a stable API.
package gitops
