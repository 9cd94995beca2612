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
// # A reconcile
//
// It first takes one snapshot: the cache, each server's health and parameters (with a timeout, and allowed to fail),
// and its collector's last values. The steps follow. Each may be repeated or cut off anywhere, and one that fails
// holds up no other.
//
//   - config: keeps the ConfigMap, the Services and the other objects that follow from the spec alone.
//   - database: writes parameters to each server that differs, and reloads it; restarts one at a time, in the order
//     that the change needs; takes one step of a major upgrade.
//   - volume: creates claims, and grows one past threshold by growBy, up to maxSize, when the provider allows.
//   - Pod: creates the Pods that are wanted, and takes away the rest with their claims and slots.
//   - role: makes the instance that the status names the primary, and the others its standbys; names another if it
//     fails.
//   - drain: keeps the PodDisruptionBudgets, and switches over when the primary's node is cordoned.
//   - backup: reports whether WAL reaches the bucket, takes base backups, and carries out a restore.
//   - status: writes conditions, observedGeneration and the progress of a failover. The spec is never written.
//
// A terminating cluster is left alone. A new one's first reconcile only adopts the objects that an earlier cluster of
// the same name left behind.
//
// The collector triggers it when a disk crosses the threshold or an instance's health changes. resync recovers from a
// lost event, and slow operations are polled with RequeueAfter.
//
// A restart of the primary takes two reconciles. The first writes restartedAt in the status, and the second restarts
// it. So an operator that crashes in between never takes its own restart for a failure.
//
// A standby counts towards Ready once it streams, however far its replay is behind. The signal healthy is stricter.
//
// # A failover
//
// Each phase is in the status before anything rests on it. So a restarted operator carries on, and of two operators
// that choose differently, one's write conflicts.
//
//   - Suspected: failoverDelay, and for an election that could be won. The status says what that lacks.
//   - Electing: the Lease to be given up or run out. It then picks the standby that has flushed the most.
//   - Promoting: the promotion. It then moves the Service, and has the others follow, rewind or clone.
//
// The quorum check allows an election only if at most synchronous instances are unaccounted for, since one candidate
// must then have every commit. A primary with a full disk is not replaced: its standbys have the same data to hold.
// The cluster is not Ready meanwhile, even if that primary still serves reads, and standbys that need a restart wait
// for it.
//
// # A drain
//
// In a plant with maintenance, the budget db-primary refuses the primary's eviction, and db-standby lets one standby
// go at a time. When the primary's node is cordoned, the operator switches over to a streaming standby on a node that
// is not. It waits for an upgrade or a change of max_connections to finish first. A single instance gets no budget, so
// a drain restarts it elsewhere. An instance whose volume is in a lost zone stays Pending: the operator does not
// replace the volume.
//
// # Scaling down
//
// An instance that is to go may hold the only copy of a commit but the primary's. So its Pod goes only while the
// primary is healthy, and its claim only once the others have all that it confirmed and it has stopped streaming.
// Until then an election counts it. A primary past the spec's count hands over first.
//
// The operator never has more Pods than its spec. If one that is wanted is lost meanwhile, it waits for room, and a
// primary takes the room of the last Pod. So with one replica, and no other instance running, the primary stays
// whatever its number.
//
// This package is not a stable API.
package operator
