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
// # Calls
//
// A call commits halfway through its latency. It has no effect if its caller crashes before then, or if a fault fails
// it without the option applied. Live reads are always consistent.
//
// A write that changes nothing sends no event. A merge patch from a stale copy is never a Conflict. Spec and status are
// written separately. The generation rises with the spec, and when deletion begins.
//
// During an apiOutage every call fails with ServiceUnavailable. The user, the scheduler, the kubelets and the node
// controller keep trying, so their writes succeed as it ends.
//
// # Deletion
//
//   - A delete only marks an object that has finalizers. None can be added after that, and the write that removes the
//     last one removes the object.
//   - A deleted Pod that has a node stays Terminating until its kubelet has stopped it.
//   - The garbage collector matches owners by UID. It deletes a dependent 12 ms after its last owner has gone, but not
//     during an outage. The propagation policy is background, foreground or orphan.
//   - A delete may have a UID or a resourceVersion as a precondition. Without one it applies to whichever object has
//     the name, as a merge patch does.
//
// In a scenario, a cluster and its dependents have the labels app=postgres and cluster=NAME. A Pod with no owner counts
// for the cluster of its label. A deleted cluster wants no Pods, so the invariant converges fails while it is still
// terminating, or has left any behind.
//
// This package is not a stable API.
package kube
