// Package apiserver keeps real Kubernetes objects in loopsim's store.
//
// The store has the rules that every kind shares: versions, generations, finalizers,
// preconditions and garbage collection. This package adds what needs the real types:
// encoding, defaults, validation, webhooks' place in a write, the three sorts of patch,
// server-side apply, the subresources, namespaces and Events.
//
// An object goes through JSON on its way in, as it does on the wire. So a time loses its
// fraction of a second, an empty list becomes no list, and a write that differs from the
// stored object only in such ways changes nothing.
//
// This package is not a stable API.
package apiserver
