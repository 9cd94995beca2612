// Package operator is a production reconciler for Postgres, to be read and copied.
//
// It rests on four habits:
//
//   - Look once. Every decision of a pass is made from one snapshot.
//   - A sensor that fails is a fact to report, and no reason to stop.
//   - Each step compares one slice of the spec with the snapshot, and may be
//     repeated or cut off anywhere.
//   - Remember nothing. What must outlast a pass is in the status, and a decision
//     is written there before it is acted on.
//
// Read reconcile.go and snapshot.go, and then the steps in their order:
// config.go, database.go (with rollout.go and upgrade.go), volume.go, pod.go,
// role.go (with election.go) and status.go. Each file named for a mistake holds
// one way to get it wrong, which an option swaps in.
//
// This package is not a stable API.
package operator
