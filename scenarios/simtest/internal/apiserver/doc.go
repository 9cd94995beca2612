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
// # Validation
//
// A custom resource whose definition is in CRDs is validated by Kubernetes' own libraries: types, bounds, enums,
// patterns, required fields, the keys of lists, and CEL rules, including those on oldSelf. An update may keep an
// invalid value that it does not change. The test's Objects and steps are validated too. The definition itself is not,
// so a CEL rule that does not compile fails the first write that it applies to.
//
// Kubernetes' validation of built-in kinds cannot be imported. simtest checks the mistakes that an operator is likely
// to make, in these kinds and fields:
//
//   - Every kind: names, labels, annotations, owners and finalizers. On most built-in kinds a finalizer needs a /.
//   - Pod, and Pod templates: names, images, ports, variables, probes, mounts, volume sources, requests within limits,
//     policies, the node selector, and what an update may change.
//   - Workloads, Job, CronJob: selectors, counts, strategies, immutable fields, the schedule.
//   - Service, Ingress: types, ports, duplicates, addresses and node ports; hosts, paths and backends.
//   - ConfigMap, Secret: keys, the limit of 1 MiB, the keys that a type needs, immutable.
//   - Claim, PersistentVolume, StorageClass: access modes, sizes, resizing, sources, immutable fields.
//   - PodDisruptionBudget, HorizontalPodAutoscaler: bounds; the target.
//   - Roles and their bindings: verbs, groups and resources; subjects; roleRef.
//   - Event: its namespace, required fields and lengths.
//
// It does not check affinity, tolerations, spread constraints, security contexts, lifecycle hooks, the names of
// resources, the details of a volume source, an autoscaler's metrics, a CronJob's timeZone, any built-in status, or
// the spec of any other kind. There are no quotas, LimitRanges, Pod Security or admission policies, and no warnings.
//
// # Namespaces
//
// An object can be created only in a Namespace that exists. These do:
//
//   - default, kube-system, kube-public and kube-node-lease. The first three cannot be deleted.
//   - Any in which the test creates an object, in Objects or in a step.
//
// They have the annotation loopsim/made-by, so converges ignores them. The test may also create any of them itself,
// once, to give it labels. If the reconciler writes to another, such as its own, add that Namespace to Objects.
//
// # Calls
//
//   - A dry run of any write applies defaults, validation and webhooks. It does not show the managedFields that an
//     apply would leave.
//   - The scale subresource takes get, update, patch and apply, on Deployments, ReplicaSets, StatefulSets,
//     ReplicationControllers and custom resources that declare it.
//   - An eviction deletes the Pod if its PodDisruptionBudget allows that, counting the Pods at the time of the call. It
//     does not read or write the budget's status, or add the DisruptionTarget condition.
//   - A SelfSubjectAccessReview is answered from the manager's roles if the scenario has any, and is otherwise allowed.
//     There are no other reviews.
//   - Field selectors are Kubernetes' own for built-in kinds, and a definition's selectableFields for custom ones.
//   - An update creates a missing Service, Endpoints, Event, LimitRange, Lease, RuntimeClass, role or binding.
//
// # Garbage collection
//
// The garbage collector's deletes go through webhooks, and it retries a refused one every 10 s. Webhooks do not see a
// write by which it, or the protection of claims, only removes an owner or a finalizer.
//
// As on a real cluster, an object with an invalid owner reference is never collected. A reference is invalid if no
// known kind has its apiVersion and kind, or if it gives a cluster-scoped object a namespaced owner.
//
// # Events
//
// Events of core/v1 and events.k8s.io/v1 are the same objects, and can be read and written through either. They cannot
// be watched, and server-side apply takes only the core form.
//
// The recorder from GetEventRecorderFor drops an Event of an unknown type. After 25 Events of one type about one
// object, it drops all but one in 5 minutes. It combines identical Events, and Events with one reason from their tenth
// message on.
//
// The recorder from GetEventRecorder drops an Event with an unknown type, an empty action or reason, or a note over
// 1,024 bytes. It combines Events with the same type, reason and action about the same version of an object into a
// series, which keeps the first note.
//
// Both store an Event at once, meet no fault but an outage, and lose an Event that the manager's roles do not allow.
// Unlike the real one, GetEventRecorder stores every count of a series, and sets count, source and the core timestamps
// too.
//
// client-go's own record.NewBroadcaster works with a clientset from mgr.GetConfig(). Give it record.WithContext, or
// its goroutines leak.
//
// This package is not a stable API.
package apiserver
