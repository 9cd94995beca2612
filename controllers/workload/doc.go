// Package workload holds Kubernetes' Deployment controller and its ReplicaSet controller.
// Neither loop knows how the other works. The cluster object plays the part of the Deployment.
//
//	deployment.go    one reconcile: find the new set, scale or roll, report
//	status.go        the status, and the revision history
//	replicaset.go    creates and deletes Pods, in slow-start batches
//	expectations.go  the ReplicaSet controller's guard against a stale cache
//	rollout          the arithmetic of both
//
// # Deployment and ReplicaSet
//
// The cluster stands for the Deployment. It owns a ReplicaSet for each image, and each of those owns its Pods. A lane
// with an image and no Pod maker gets a deployment alongside.
//
//   - Bounds: maxSurge rounds up and maxUnavailable down. At 25%, 3 replicas give 1 and 0, and 10 give 3 and 2. Both
//     cannot be written as 0 or 0%. If only rounding makes both 0, one may be unavailable.
//   - A step: grow the new set as far as the surge allows; or else shrink the old ones, unready Pods first.
//   - Scaling during a rollout: shared among the sets in proportion to their size.
//   - Rollback: rollBack sets the image of the revision before, whose set takes the next revision.
//   - Deadline: after 10 min without progress the status says ProgressDeadlineExceeded. Nothing else happens.
//   - Creates: in parallel batches of 1, 2, 4 and so on, which stop after one with a failure; at most 500 a reconcile.
//   - Expectations: in memory, for 5 min.
//   - Deleted first: unscheduled; Pending; unready; on a node with more of the cluster's Pods; ready for less time;
//     more restarts; newer.
//   - A bad image: one that plant.missingImages names: by default, any with the word bad in its name. Its Pod stays in
//     ImagePullBackOff.
//
// within-bounds judges each create and delete of a rollout. Kubernetes applies maxSurge to the sum of the sets' sizes,
// and does not wait for an old set's deletes, so the invariant leaves out Pods that are above their set's size. It can
// fail when the image changes twice within the lag of the controller's cache.
//
// The metric surge counts every Pod that is not terminating, so it exceeds maxSurge while an old set's deletes are
// refused or late. That happens briefly in a fleet: as in kube-controller-manager, each of the two controllers has 5
// workers, and an old set can wait for one while its new set grows. The real controllers' calls are also limited to 20
// a second; here qps is off unless you set it.
//
// no-double-create goes by the ReplicaSet's size, so a surge does not break it.
//
// Simplified:
//
//   - Only the image starts a rollout. There is no minReadySeconds, pause, Recreate or deletion cost.
//   - A set is named for its image, where the real name is a hash. Sets are adopted, and Pods are not.
//   - A node holds one Pod of each set, so a surge needs no spare node.
//   - No set is shrunk while one reports more ready Pods than its size. Kubernetes does not wait for a set of size 0.
//   - A database has no image: it is upgraded by version.
//
// This package is not a stable API.
package workload
