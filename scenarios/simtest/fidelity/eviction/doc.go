// Package eviction fails nodes one by one, under the real node lifecycle and taint eviction
// controllers and in a lane, and compares which nodes are tainted and which lose their Pods.
// It also evicts Pods under PodDisruptionBudgets, and compares the answers.
// It has only tests, which need the build tag fidelity.
//
// This package is not a stable API.
package eviction
