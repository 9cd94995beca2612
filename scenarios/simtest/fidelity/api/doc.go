// Package api makes the same calls to simtest and to a real API server, and compares the answers
// and the watch events. It has only tests, which need the build tag fidelity.
//
// A story is a function that makes calls through controller-runtime's client, and cannot tell which side it has.
//
// # What is compared
//
// Simtest's store is the one that the built-in lanes use. For each call, the tests compare the code and the reason of
// any refusal, the caller's copy afterwards, whether there is a new resourceVersion, and each watch event with its
// object: generation, finalizers, owners, labels, annotations, grace period, spec and status.
//
//   - Probes 1 to 42 create, update, merge-patch and delete a custom resource and a Pod, and write their status. They
//     cover stale copies, finalizers, preconditions and names that are used again.
//   - Probes 43 to 47 cover a Pod's grace periods, and which of its fields may change.
//   - Probes 48 to 54 cover the resizing and the protection of claims.
//   - Probes 55 to 59 cover background, foreground and orphan garbage collection of a custom resource.
//   - Fifty seeded sequences of 80 calls make the calls of probes 1 to 42 at random, with any policy and grace period.
//     The flag "-seeds 500", after the package, tries 1,000.
//   - Eleven custom resources each own a ConfigMap or a ClusterRole, to test invalid owner references: a wrong
//     apiVersion, and a cluster-scoped dependent. The test compares which objects remain under each policy, and after
//     the reference is corrected.
//   - Six writes move a ConfigMap into and out of the label selector of a cache and of a watch. The test compares each
//     event's type, labels, data and resourceVersion.
//
// The tests in sim/kube and plant repeat the probes by number, with no server. The built-in lanes' Pods have no
// environment and their claims no class, so probes 46, 52 and 53 are checked in full only on simtest's objects.
//
// # Known differences
//
//   - A write that changes only managedFields stores nothing. The server makes a new version and sends an event if a
//     custom resource's metadata is changed through its status, or a deletionTimestamp is moved, though it throws the
//     change away. The tests assert just that difference, and the sequences avoid those writes.
//   - Messages are worded differently, except for three phrases that tell refusals apart: "the object has been
//     modified", "precondition" and "object is being deleted".
//   - The garbage collector and the protection of claims always run. Under envtest neither does, so the probes that
//     wait for them start kube-controller-manager. The order of their writes is compared, and not their timing.
//
// This package is not a stable API.
package api
