// Package scheduler has only tests, behind the build tag fidelity. They give the same Nodes and Pods to a
// real kube-scheduler and Pod garbage collector, and to the model that the lessons and simtest share.
//
// This package is not a stable API.
package scheduler
