// Package eviction fails nodes one by one, under the real node lifecycle and taint eviction
// controllers and in a lane, and compares which nodes are tainted and which lose their Pods.
// It also evicts Pods under PodDisruptionBudgets, and compares the answers.
// It has only tests, which need the build tag fidelity.
//
// # What is compared
//
// The test writes each node's Ready condition, so heartbeats and the grace period are not compared. Nor is the slower
// rate of a cluster of over 50 nodes.
//
//	Nodes down       Tainted, on both                                     Pods evicted
//	1, then 2        Each; the second waits for the limit of one in 10 s  Theirs
//	3                Still the first two                                  No more
//	All 4            None                                                 No more
//	Only the fourth  The fourth                                           Its Pod
//
// The same package evicts Pods under PodDisruptionBudgets, through the real eviction API with the real disruption
// controller, and from a script in a lane. It compares each answer and the budget's status: minAvailable and
// maxUnavailable; ready, unready, Pending and terminating Pods; AlwaysAllow; and a Pod with two budgets.
//
// This package is not a stable API.
package eviction
