// Package pods is the part that runs a cluster's Pods on nodes. It has the actions that disturb the Pods, the
// sensor that counts them, and the observer that compares them with the spec. Package nodes has the scheduler, the
// kubelets and the node lifecycle.
//
// This package is not a stable API.
package pods
