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
//   - Slow calls. plant.cloud: latency: 200ms. Behaviour: a call takes effect halfway. One that times out may have
//     landed.
//   - Provisioning. plant.cloud: provisionTime: 10s. Behaviour: a create returns a name that the provider chose. The
//     resource is ready later.
//   - Lagging reads. plant.cloud: readLag: 0s. Behaviour: gets and searches by tag show each change late, and never go
//     back.
//   - A throttle. plant.cloud: qps: off, burst: 10. Behaviour: one token bucket for all callers. The excess gets
//     TooManyRequests.
//   - Idempotency tokens. plant.cloud: tokenLifetime: forever. Behaviour: a repeat does nothing and gets the first
//     answer, even if that resource has been deleted.
//   - Parents. Behaviour: a child needs a ready parent, and a parent with a child cannot be deleted: Conflict.
//   - A settled start. plant.cloud: provisioned: true. Behaviour: with false, the clusters of time 0 have nothing
//     there yet.
//
// It has no watches and no garbage collector. resizeBalancer and deleteResource act at its console, and trigger
// nothing. failCalls, slowCalls and when take kind: Cloud, with the verbs get, list, create, update (a resize), delete
// and exec (a notification). kind: any leaves the cloud out.
//
// # What is judged
//
//   - no-leaks. When: at the end. Broken if: a resource exists that no stored cluster's status names. A terminating
//     cluster still counts.
//   - no-duplicates. When: throughout. Broken if: a cluster has two resources of one type at once, or a generation is
//     announced twice.
//   - converges. When: at the end. Broken if: a cluster is out of sync.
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
// # Where it simplifies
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
