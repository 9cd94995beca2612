// Package api makes the same calls to simtest and to a real API server, and compares the answers
// and the watch events. It has only tests, which need the build tag fidelity.
//
// A story is a function that makes calls through controller-runtime's client, and cannot tell
// which side it has. The stories are 59 numbered probes, and sequences drawn from seeds.
// Invalid owner references and label selectors have tests of their own.
//
// This package is not a stable API.
package api
