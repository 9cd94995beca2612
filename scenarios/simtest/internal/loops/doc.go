// Package loops is the parts of a cluster that answer a real operator.
//
// The scheduler, kubelets, node lifecycle and volumes are those of the lessons, in plant/nodes and plant/storage.
// This package shows them real objects, and writes what they decide:
//
//	node.go, scheduler.go                    Nodes, and what a Pod asks of one
//	podobjects.go, podreport.go              Pods, and their statuses
//	container.go, podneeds.go, readiness.go  what a container waits for
//	guest.go                                 a container that runs a test's own program
//	claimobjects.go                          claims
//
// The other files are the controllers of the built-in kinds, with one level-triggered loop for each. Its changed
// method hears of every write, and only says which objects to sync; its sync method reads what is true, and acts.
// They read the store itself and have no cache, so they are never stale and never conflict: the
// faults of a trial are for the controller under test. Only an outage holds them up.
//
// No loop wakes for a write to the status of its own object. So a status that a test or an
// operator has written stands until something else changes, and nobody fights over it.
//
// # What answers
//
//   - Pod, scheduled. Does: waits for scheduling gates and bound claims. Heeds nodeSelector, taints, cordons and
//     required Pod anti-affinity. The Node follows from the name, and numbered Pods are spread. Does not: other
//     affinity, spread constraints, resources, priorities, schedulerName.
//   - Pod, run. Does: waits for the ConfigMaps, Secrets and keys that it names. Reports addresses, containers and
//     conditions. Heeds readiness gates. Restarts a container that has a new image, or has crashed. Does not: run a
//     program or a probe; fail by itself.
//   - Node. Does: when silent, is marked Unknown and tainted, and its Pods are evicted as their tolerations run out.
//     When deleted, loses its Pods within 40 to 60 s. Does not: heartbeats and Leases; eviction by a taint that you
//     add; registering again at a reboot, if it was deleted. A Pod that names a Node which never existed still runs.
//   - Claim. Does: binds to the smallest volume that fits, or gets a new one if it has a class, even one that does not
//     exist. Waits for a first consumer. Grows in place. Is attached to one Node at a time, unless it is ReadWriteMany
//     or ReadOnlyMany, and is detached from a dead Node after 6 minutes. Stays while a Pod mounts it. Does not:
//     snapshots, clones, topology, FileSystemResizePending.
//   - PersistentVolume. Does: phases; Delete and Retain.
//   - ReplicaSet. Does: keeps its number, adopts and releases. Deletes the unready first, then those that share a
//     Node, and then the newest. Does not: deletion cost; ReplicaFailure.
//   - Deployment. Does: both strategies, maxSurge, maxUnavailable, minReadySeconds, pausing, rollback, history, the
//     progress deadline, proportional scaling.
//   - StatefulSet. Does: both policies of order, ordinals, partitions, OnDelete, minReadySeconds, revisions, claim
//     templates and their retention, adoption. Does not: maxUnavailable.
//   - DaemonSet. Does: a Pod on each Node that suits it; maxUnavailable, OnDelete. Does not: maxSurge, revisions.
//   - Job. Does: completions, parallelism, indexes, backoff and its limit, the deadline, suspension, the time to live,
//     managedBy. Does not: policies of failure, success and replacement; limits by index; its finalizer on Pods.
//   - Service. Does: an address for a LoadBalancer that names no class. Does not: endpoints and EndpointSlices.
//   - Namespace. Does: when deleted, takes nothing new, is emptied, and waits for finalizers. Does not: the default
//     ServiceAccount and kube-root-ca.crt.
//
// No loop acts on any other kind, such as a CronJob, an autoscaler or a PodDisruptionBudget. The loops record no
// Events: a write of theirs that is refused shows in the recording. Hashes of templates and the messages of conditions
// are not the real ones.
//
// This package is not a stable API.
package loops
