// Package gitops is Argo CD's application controller: a loop whose setpoint is in
// Git, and whose plant is the spec of a cluster.
//
//	syncer.go     one pass: fetch if it is time, compare, sync
//	heal.go       what becomes of a difference that no commit explains
//	retry.go      what becomes of a sync that fails
//	alertonly.go  with automated sync off, every difference is only reported
//
// This package is not a stable API.
package gitops
