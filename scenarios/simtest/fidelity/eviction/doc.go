// Package eviction fails nodes one by one, under the real node lifecycle and taint eviction
// controllers and in a lane, and compares which nodes are tainted and which lose their Pods.
// It also evicts Pods under PodDisruptionBudgets, and compares the answers.
// It has only tests, which need the build tag fidelity.
//
// # What is compared
//
// Four nodes fail in turn, and three of them then return. On both sides:
//
//   - The first and the second are tainted, and lose their Pods. The second waits for the limit of one taint in 10 s.
//   - The third is not tainted, and no more Pods are evicted.
//   - When all four are down, every taint is removed.
//   - When only the fourth is still down, it is tainted and loses its Pod.
//
// The test writes each node's Ready condition, so heartbeats and the grace period are not compared. Nor is the slower
// rate of a cluster of over 50 nodes.
//
// For budgets, one side is the real eviction API with the real disruption controller, and the other is a script in a
// lane. Each answer and the budget's status are compared, for minAvailable and maxUnavailable; ready, unready, Pending
// and terminating Pods; AlwaysAllow; and a Pod with two budgets.
//
// This package is not a stable API.
package eviction
