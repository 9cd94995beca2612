// Package cloud is a provider outside Kubernetes, which holds resources for
// clusters and sends messages about them. It is simulated: nothing is contacted.
//
// It lacks all that makes the API server kind to a controller. It names what it
// creates, so a repeated create makes a second resource. It has no watches, so no
// change there wakes anyone. It has no garbage collector. Its reads lag, it limits
// the rate of calls, and no write to it can share a transaction with a status.
//
// What it offers in their place is tags, and idempotency tokens after those of EC2
// (docs.aws.amazon.com/ec2/latest/devguide/ec2-api-idempotency.html).
//
// The [Audit] holds the truth against the clusters' statuses, for observers alone.
//
// This package is not a stable API.
package cloud
