// Package controllers runs one operator on a real API server and in simtest, beside the built-in
// lane of the same design. Its tests compare their double-creates, and its benchmarks their
// speed. They need the build tag fidelity.
//
// This package is not a stable API.
package controllers
