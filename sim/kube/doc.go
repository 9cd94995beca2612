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
// # Calls and the API server
//
// A call commits halfway through its latency. One that has not committed when its caller crashes, or that fails
// without applied, never lands. Live reads are always consistent.
//
// Each write that changes something takes the next resourceVersion; one that changes nothing sends no event. An update
// from a stale copy is a Conflict, and a merge patch never is. Spec and status are written apart. The generation rises
// with the spec, and when deletion begins. A deleted Pod that has a node stays Terminating until its kubelet has
// stopped it.
//
// During an apiOutage every call fails with ServiceUnavailable. The user, the scheduler, the kubelets and the node
// controller keep trying, so their writes land as it ends.
//
// # The API server
//
//   - Finalizers: a delete only marks an object that has one, and raises its generation. None can be added after that.
//     It goes with the write that removes the last.
//   - Garbage collection: by UID, 12 ms after the last owner has gone, and not during an outage. deleteCluster takes
//     background, foreground or orphan.
//   - Preconditions: a delete may name a UID or a resourceVersion. Without one it takes whatever has the name, as a
//     merge patch does.
//   - Labels: a cluster and its dependents have app=postgres and cluster=NAME. A Pod with no owner counts for the
//     cluster of its label.
//   - A lagging server: crashController: {staleBy} restarts the informers that far in the past.
//
// A deleted cluster wants no Pods, so converges fails while it is still terminating, or has left any behind.
//
// This package is not a stable API.
package kube
