// Package ginkgosuite has only tests: a kubebuilder project's suite, moved from envtest as docs/simtest.md says.
//
// This package is not a stable API.
package ginkgosuite
