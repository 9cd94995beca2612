// Package maintenance has two parts. [Part] is cordons, drains and PodDisruptionBudgets, and [ZonesPart] is the loss
// of a zone. The scheduler, the eviction API and the drain itself are in package nodes. This package declares their
// options and actions, keeps the budgets of plant/api, and observes the drains.
//
// # Maintenance and zones
//
// plant.maintenance lets nodes be cordoned and drained, and plant.zones does that and puts them in zones. The lessons
// are node-drain and zone-outage.
//
//   - cordonNode: the node keeps its Pods, and gets no new ones.
//   - drainNode: cordons, evicts the node's Pods, and waits until they are gone. A refused eviction is retried every 5
//     s. A drain that still waits at the end breaks converges, and one that gives up breaks no-failed-drain.
//   - Eviction: a Pending or terminating Pod can always be evicted. A ready Pod needs a budget with a healthy Pod to
//     spare. An unready Pod needs a budget that is met, or AlwaysAllow. A Pod with two budgets gets an error, and its
//     drain fails.
//   - Budgets: operator keeps its own. plant.maintenance: {minAvailable: 2} gives each cluster a user's budget; with
//     operator, set budgets: false, or each Pod has two. deleteObject: PDB deletes them.
//   - cluster.spread: a topology spread constraint with a maxSkew of 1. A zone that is down still counts, so required
//     can leave Pods Pending while other zones have room.
//   - plant.volumeScope: a volume is tied to the zone, or the node, where its first Pod ran. Later Pods of that claim
//     stay Pending until they can run there.
//   - failZone: kills every node of a zone. Each zone has its own rate of eviction, and a zone that is wholly down is
//     evicted at the normal rate unless every zone is. partition can cut a zone off instead.
//   - Scripts: with needs = ["maintenance"], a script can cordon a Node with spec.unschedulable, keep a
//     PodDisruptionBudget, call ctx.evict(pod), set a new Pod's spec.spread, and read a PersistentVolume's
//     spec.tiedTo.
//
// Not modelled: percentages and label selectors in a budget, which selects a cluster's Pods by their role in
// status.primary; latency between zones; and the scheduler's default spreading, so spread: none shows the worst case.
// The API server, the controller and the clients are in no zone.
//
// This package is not a stable API.
package maintenance
