// Package cloud is a provider outside Kubernetes, which holds resources for
// clusters and sends messages about them. It is simulated: nothing is contacted.
//
// It has none of the features that make the API server easy for a controller to use. It
// chooses the names of its resources, so a repeated create makes a second resource. It has
// no watches and no garbage collector. Its reads lag, it limits the rate of calls, and a
// write to it cannot share a transaction with a status update.
//
// Instead it offers tags, and idempotency tokens that are modelled on those of EC2
// (docs.aws.amazon.com/ec2/latest/devguide/ec2-api-idempotency.html).
//
// The [Audit] compares the true resources with the clusters' statuses. Only observers use it.
//
// # The provider
//
// The options are under plant.cloud.
//
//   - A call takes latency, 200ms by default, and takes effect halfway. One that times out may have succeeded.
//   - A create returns the resource's name, and the resource is ready after provisionTime, 10s by default.
//   - Gets and searches by tag show each change late by readLag, 0s by default, and never go back in time.
//   - If qps is set, all callers share one token bucket, with a burst of 10 by default. The excess gets
//     TooManyRequests.
//   - A call that repeats a token does nothing and gets the first answer, even if that resource has been deleted.
//     Tokens last for tokenLifetime, which by default is for ever.
//   - A child needs a ready parent, and a parent that has a child cannot be deleted. The error is Conflict.
//   - The clusters of time 0 already have their resources, unless provisioned is false.
//
// The actions resizeBalancer and deleteResource act at the provider's console, and trigger no reconcile. In a timeline,
// failCalls, slowCalls and when take "kind: Cloud", with the verbs get, list, create, update (a resize), delete and
// exec (a notification). "kind: any" leaves the cloud out.
//
// # Invariants and metrics
//
//   - no-leaks is broken if, at the end, a resource exists that no stored cluster's status names. A terminating cluster
//     still counts.
//   - no-duplicates is broken if a cluster ever has two resources of one type at once, or a generation is announced
//     twice.
//   - converges is broken if a cluster is out of sync at the end.
//
// A cluster is out of sync while a resource that its lane's controllers undertake is missing, unrecorded, unready or
// of the wrong size, while its present generation is unannounced, or while one of these finalizers holds it. A saga
// that has rolled back is in sync. If a run ends during the reconcile that creates a resource, the cluster is out of
// sync, but nothing has leaked.
//
// The signals are resources, unrecorded and outOfSync. The metrics are leaks, duplicates, notifications, cloudCalls,
// cloudErrors, cloudThrottled and driftTime, and count all of a lane's controllers. In a fleet, a cluster that is out
// of sync counts in unconverged and convergeTime.
//
// # Simplifications
//
//   - Writes are consistent, and only reads lag. A real provider may also deny a new resource to a write.
//   - A token that is repeated with other parameters gets the first answer. EC2 refuses it.
//   - Resizes and deletes take effect at once, and provisioning never fails once it has begun.
//   - The client does not retry by itself, as providers' SDKs do. partition and apiOutage do not touch the cloud.
//   - The default times are round numbers, and no provider's measurements.
//   - The cluster does not depend on these resources: a missing balancer costs its clients nothing.
//
// This package is not a stable API.
package cloud
