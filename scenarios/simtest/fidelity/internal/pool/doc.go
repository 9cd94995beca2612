// Package pool is the custom resource and the operator that the suite runs on both sides. It
// knows nothing of either. It needs the build tag fidelity.
//
// This package is not a stable API.
package pool
