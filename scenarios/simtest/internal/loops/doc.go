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
// # The cluster
//
// At the start there are Nodes simtest-1 to simtest-3, with labels for the host, OS, architecture and zone (zone-1 to
// zone-3). Any Node that the test adds is used too. If only anti-affinity or the limit of 110 Pods keeps a Pod off
// them, simtest-4 is added, and so on. The default StorageClass, simtest, binds immediately, allows expansion, and
// deletes a volume with its claim.
//
// The workload controllers answer in 10 ms. Creating or growing a volume takes 1 s, as does a load balancer's address.
// A Pod that runs to completion works for as long as it took to start. The invariant converges ignores what these loops
// create, such as a Deployment's Pods, and judges a workload by its status.
//
// Nodes get addresses in 127.16.0.0/12, Services in 127.96.0.0/12, load balancers in 127.128.0.0/12 and Pods in
// 127.240.0.0/12. An address that the test writes is kept.
//
// # What is simulated
//
//   - The scheduler waits for scheduling gates and bound claims, and respects nodeSelector, taints, cordons and
//     required Pod anti-affinity. It chooses the Node by the Pod's name, and spreads numbered Pods. It ignores other
//     affinity, spread constraints, resources, priorities and schedulerName.
//   - The kubelet waits for the ConfigMaps, Secrets and keys that a Pod names, reports addresses, containers and
//     conditions, and respects readiness gates. It restarts a container that has a new image, or has crashed. It does
//     not run the Pod's image or its probes' handlers, and a Pod never fails by itself.
//   - A silent Node is marked Unknown and tainted, and its Pods are evicted as their tolerations run out. A deleted
//     Node loses its Pods within 40 to 60 s, and does not register again at a reboot. There are no heartbeats or
//     Leases, and a taint that the test adds evicts nothing. A Pod that names a Node which never existed still runs.
//   - A claim binds to the smallest volume that fits, or gets a new one if it has a class, even a class that does not
//     exist. It can wait for a first consumer, grows in place, and stays while a Pod mounts it. It is attached to one
//     Node at a time, unless it is ReadWriteMany or ReadOnlyMany, and is detached from a dead Node after 6 minutes.
//     There are no snapshots, clones, topology or FileSystemResizePending.
//   - A PersistentVolume has its phases, and the reclaim policies Delete and Retain.
//   - A ReplicaSet keeps its number of Pods, and adopts and releases them. It deletes the unready first, then those
//     that share a Node, and then the newest. There is no deletion cost or ReplicaFailure.
//   - A Deployment has both strategies, maxSurge, maxUnavailable, minReadySeconds, pausing, rollback, history, the
//     progress deadline and proportional scaling.
//   - A StatefulSet has both Pod management policies, ordinals, partitions, OnDelete, minReadySeconds, revisions,
//     adoption, and claim templates with their retention. It has no maxUnavailable.
//   - A DaemonSet runs a Pod on each Node that suits it, and has maxUnavailable and OnDelete. It has no maxSurge or
//     revisions.
//   - A Job has completions, parallelism, indexes, backoff and its limit, the deadline, suspension, the time to live
//     and managedBy. It has no failure, success or replacement policies, no limits by index, and no finalizer on its
//     Pods.
//   - A LoadBalancer Service that names no class gets an address. There are no Endpoints or EndpointSlices.
//   - A deleted Namespace accepts nothing new, is emptied, and waits for finalizers. A Namespace has no default
//     ServiceAccount or kube-root-ca.crt.
//
// No loop acts on any other kind, such as a CronJob, an autoscaler or a PodDisruptionBudget. The loops record no
// Events: a write of theirs that is refused shows in the recording. Hashes of templates and the messages of conditions
// are not the real ones.
//
// This package is not a stable API.
package loops
