// Package kube is the API server: a store of versioned objects, and watches on
// it. It knows nothing of Postgres.
//
// The store is consistent, and everything that reads it from afar is late.
// Each write that changes something gets the next resourceVersion and is told
// to every watcher, in order. A write that names an older resourceVersion is
// refused with a Conflict; that one rule is all the locking Kubernetes has.
//
// One [Store] holds every kind as an [Object]: common metadata and an opaque
// body. A stored Object never changes, so the store, the caches and the
// Recording share it. [Type] and [Resource] are the typed face that
// controllers see.
//
// This package is not a stable API.
package kube
