// Package operator is a production reconciler for Postgres, to be read and copied.
//
// It follows four rules:
//
//   - Observe once. Every decision of a reconcile is made from one snapshot.
//   - Report a sensor that fails, and carry on without it.
//   - Each step compares one part of the spec with the snapshot, and is safe to
//     repeat or to interrupt anywhere.
//   - Keep nothing in memory. Whatever must outlast a reconcile is in the status,
//     and a decision is written there before it is acted on.
//
// Read reconcile.go and snapshot.go, and then the steps in their order: config.go, database.go
// (with rollout.go and upgrade.go), volume.go, pod.go, role.go (with election.go), drain.go and
// status.go. Each mistake_*.go file holds a broken variant of the operator: a type that embeds
// the correct code, and replaces the one part that it gets wrong.
//
// This package is not a stable API.
package operator
