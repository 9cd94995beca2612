// Package calls checks whole calls to simtest's API server: dry runs, subresources, selectors, namespaces and Events.
// It has only tests.
//
// Each probe says what its calls come to. The plain tests hold simtest to that, through the manager's client and through
// clients made from its config. With the build tag fidelity, a real server is held to it too.
//
// This package is not a stable API.
package calls
