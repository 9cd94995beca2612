// Package api makes the same calls to simtest and to a real API server, and compares the answers
// and the watch events. It has only tests, which need the build tag fidelity.
//
// A story is a function that makes calls through controller-runtime's client, and cannot tell
// which side it has. The stories are 59 numbered probes, and sequences drawn from seeds.
// Invalid owner references and label selectors have tests of their own.
//
// # What is compared
//
// Simtest's store is the one that the built-in lanes use. Of each call it compares the code and the reason of any
// refusal, the caller's copy afterwards, whether there is a new resourceVersion, and each watch event with its object:
// generation, finalizers, owners, labels, annotations, grace period, spec and status.
//
//   - Probes 1 to 42. On: a custom resource, and a Pod. Of: create, update, status, merge patch and delete; stale
//     copies, finalizers, preconditions and names used again.
//   - 43 to 47. On: Pods. Of: grace periods, and what may change.
//   - 48 to 54. On: claims. Of: resizing, and protection.
//   - 55 to 59. On: a custom resource. Of: the garbage collector: background, foreground and orphan.
//   - 50 sequences of 80 calls, each from a seed. On: as 1 to 42. Of: the same calls at random, with any policy and
//     grace period. -seeds 500 after the package tries 1,000.
//   - 11 owners, each with a dependent. On: a custom resource that owns a ConfigMap or a ClusterRole. Of: invalid
//     owner references: a wrong apiVersion, and a cluster-scoped dependent. Which objects remain under each policy,
//     and after the reference is corrected.
//   - Six writes. On: a ConfigMap. Of: entering and leaving the label selector of a cache and of a watch: each event's
//     type, labels, data and resourceVersion.
//
// The model knowingly differs in these ways:
//
//   - A write that changes only managedFields stores nothing. The server makes a new version and sends an event if a
//     custom resource's metadata is changed through its status, or a deletionTimestamp is moved, though it throws the
//     change away. The tests assert just that difference, and the sequences avoid those writes.
//   - Messages are in other words, but for three phrases that tell refusals apart: the object has been modified,
//     precondition and object is being deleted.
//   - The garbage collector and the protection of claims always run. Under envtest neither does, so the probes that
//     wait for them start kube-controller-manager. The order of their writes is compared, and not their timing.
//
// This package is not a stable API.
package api
