// Package scheduler has only tests, behind the build tag fidelity. They give the same Nodes and Pods to a
// real kube-scheduler and Pod garbage collector, and to the model that the lessons and simtest share.
//
// # What is compared
//
// The cases cover selectors, cordons, taints, anti-affinity by host and by zone, terminating and completed Pods, a
// missing claim, and the Pods of a deleted Node. At most one Node fits in each case, since the real scheduler breaks
// ties at random. The model does not score Nodes: a lesson takes the emptiest, and simtest chooses by the Pod's name,
// so that faults do not move the Pod.
//
// This package is not a stable API.
package scheduler
