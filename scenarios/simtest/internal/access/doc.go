// Package access is controller-runtime's client, over the simulated API server.
//
// The client encodes a call and decodes its answer. How the call travels is up to a
// [Transport]: a reconciler's has latency and faults, and the test's own has neither.
//
// This package is not a stable API.
package access
