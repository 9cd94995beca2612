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
// The snapshot has the cache, each server's health and parameters (read with a timeout), and the collector's last
// values. A step that fails does not block the others. The steps are:
//
//   - The config step keeps the ConfigMap, the Services and the other objects that follow from the spec alone.
//   - The database step writes parameters to each server that differs, and reloads it. It restarts servers one at a
//     time, in the order that the change needs, and takes one step of a major upgrade.
//   - The volume step creates claims. When a disk passes threshold, it grows the claim by growBy, up to maxSize, as
//     soon as the provider allows.
//   - The Pod step creates the Pods that are wanted, and deletes the rest with their claims and slots.
//   - The role step makes the instance that the status names the primary, and the others its standbys. It names another
//     instance if that one fails.
//   - The drain step keeps the PodDisruptionBudgets, and switches over when the primary's node is cordoned.
//   - The backup step reports whether WAL reaches the bucket, takes base backups, and carries out a restore.
//   - The status step writes conditions, observedGeneration and the progress of a failover. The spec is never written.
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
// Each phase is written to the status before it is acted on. So a restarted operator continues, and if two operators
// choose differently, one of their writes conflicts.
//
//  1. In Suspected, it waits for failoverDelay, and until an election could be won. The status field lacks says what is
//     missing for that.
//  2. In Electing, it waits until the Lease is released or expires. It then picks the standby that has flushed the
//     most.
//  3. In Promoting, it waits for the promotion. It then moves the Service, and has the others follow, rewind or clone.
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
// An instance that is being removed may hold the only copy of a commit apart from the primary's. So its Pod is deleted
// only while the primary is healthy. Its claim is deleted only once it has stopped streaming, and the others have all
// that it confirmed. Until then an election counts it. A primary whose number is past the spec's count switches over
// first.
//
// The operator never has more Pods than its spec. If a Pod that is wanted is lost meanwhile, its replacement waits for
// room, and a primary takes the place of the last Pod. So with one replica, and no other instance running, the primary
// stays whatever its number.
//
// # Mistakes
//
// Each of these options swaps in one mistake, which the lesson beside it shows:
//
//	config: trust                                  config-drift
//	restartOrder: standbys-first or primary-first  max-connections
//	rank: name                                     lagging-replica
//	fencing: false                                 split-brain
//	upgrade: runbook                               major-upgrade
//	noteRestart: after                             torn-snapshot
//	snapshot: per-step                             torn-snapshot, where it harms only with noteRestart: after
//	budgets: false, or switchover: false           node-drain
//	onSensorError: give-up                         sensor-outage
//	observedGeneration: false                      observed-generation
//
// This package is not a stable API.
package operator
