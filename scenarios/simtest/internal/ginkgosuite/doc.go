// Package ginkgosuite has only tests: a kubebuilder project's suite, moved from envtest as docs/envtest.md says.
package ginkgosuite
