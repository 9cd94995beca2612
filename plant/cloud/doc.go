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
// This package is not a stable API.
package cloud
