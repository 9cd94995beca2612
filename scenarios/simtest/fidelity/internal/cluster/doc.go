// Package cluster runs a real Kubernetes control plane on 127.0.0.1, for the length of a test or
// a benchmark. It has no kubelet. It needs the build tag fidelity, and the
// programs in the folder that KUBEBUILDER_ASSETS names.
//
// This package is not a stable API.
package cluster
