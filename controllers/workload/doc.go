// Package workload holds Kubernetes' Deployment controller and its ReplicaSet controller.
// Neither loop knows how the other works. The cluster object plays the part of the Deployment.
//
//	deployment.go    one reconcile: find the new set, scale or roll, report
//	status.go        the status, and the revision history
//	replicaset.go    creates and deletes Pods, in slow-start batches
//	expectations.go  the ReplicaSet controller's guard against a stale cache
//	rollout          the arithmetic of both
//
// # Rollouts
//
// The cluster owns a ReplicaSet for each image, and each of those owns its Pods. A lane with an image and nothing to
// create Pods gets this controller alongside.
//
//   - A percentage rounds up in maxSurge, and down in maxUnavailable. At 25%, 3 replicas give 1 and 0, and 10 give 3
//     and 2. They cannot both be written as 0 or 0%. If only rounding makes both 0, one Pod may be unavailable.
//   - Each step grows the new set as far as the surge allows, or else shrinks the old ones, unready Pods first.
//   - A change of replicas during a rollout is shared among the sets in proportion to their size.
//   - The action rollBack sets the image of the previous revision, whose set takes the next revision number.
//   - After 10 minutes without progress, the status says ProgressDeadlineExceeded. Nothing else happens.
//   - An image that plant.missingImages matches leaves its Pod in ImagePullBackOff. By default, that is any image with
//     the word "bad" in its name.
//
// # ReplicaSets
//
// Pods are created in parallel batches of 1, 2, 4 and so on, which stop after a batch with a failure. One reconcile
// creates at most 500. Expectations are kept in memory, for 5 minutes.
//
// Pods are deleted in this order: unscheduled; Pending; unready; on a node with more of the cluster's Pods; ready for
// less time; with more restarts; newer.
//
// # Invariants and metrics
//
// The invariant within-bounds judges each create and delete of a rollout. Kubernetes applies maxSurge to the sum of the
// sets' sizes, and does not wait for an old set's deletes, so the invariant leaves out Pods that are above their set's
// size. It can fail when the image changes twice within the lag of the controller's cache.
//
// The metric surge counts every Pod that is not terminating, so it exceeds maxSurge while an old set's deletes are
// refused or late. That happens briefly in a fleet: as in kube-controller-manager, each of the two controllers has 5
// workers, and an old set can wait for one while its new set grows. The real controllers' calls are also limited to 20
// a second; here qps is off unless you set it.
//
// The invariant no-double-create goes by the ReplicaSet's size, so a surge does not break it.
//
// # Simplifications
//
//   - Only the image starts a rollout. There is no minReadySeconds, pause, Recreate or deletion cost.
//   - A set is named for its image, where the real name is a hash. Sets are adopted, and Pods are not.
//   - A node holds one Pod of each set, so a surge needs no spare node.
//   - No set is shrunk while one reports more ready Pods than its size. Kubernetes does not wait for a set of size 0.
//   - A database has no image: it is upgraded by version.
//
// This package is not a stable API.
package workload
