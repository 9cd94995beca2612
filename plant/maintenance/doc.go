// Package maintenance has two parts. [Part] is cordons, drains and PodDisruptionBudgets, and [ZonesPart] is the loss
// of a zone. The scheduler, the eviction API and the drain itself are in package nodes. This package declares their
// options and actions, keeps the budgets of plant/api, and observes the drains.
//
// The key plant.maintenance lets nodes be cordoned and drained. The key plant.zones does that too, and puts them in
// zones. The lessons are node-drain and zone-outage.
//
// # Drains and budgets
//
// After cordonNode, a node keeps its Pods and gets no new ones. The action drainNode cordons a node, evicts its Pods,
// and waits until they are gone. A refused eviction is retried every 5 s. A drain that still waits at the end breaks
// the invariant converges, and one that gives up breaks no-failed-drain.
//
// A Pending or terminating Pod can always be evicted. A ready Pod needs a budget with a healthy Pod to spare. An
// unready Pod needs a budget that is met, or AlwaysAllow. A Pod with two budgets gets an error, and its drain fails.
//
// The operator keeps its own budgets. "plant.maintenance: {minAvailable: 2}" gives each cluster a user's budget; then
// set the operator's "budgets: false", or each Pod has two. "deleteObject: PDB" deletes them.
//
// # Zones
//
// The key cluster.spread is a topology spread constraint with a maxSkew of 1. A zone that is down still counts, so
// "spread: required" can leave Pods Pending while other zones have room.
//
// With plant.volumeScope, a volume is tied to the zone, or the node, where its first Pod ran. Later Pods of that claim
// stay Pending until they can run there.
//
// The action failZone kills every node of a zone, and partition can cut a zone off instead. Each zone has its own rate
// of eviction. A zone that is wholly down is evicted at the normal rate, unless every zone is down.
//
// # Scripts
//
// With needs = ["maintenance"], a script can cordon a Node with spec.unschedulable, keep a PodDisruptionBudget, call
// ctx.evict(pod), set a new Pod's spec.spread, and read a PersistentVolume's spec.tiedTo.
//
// # Simplifications
//
//   - A budget has no percentages or label selectors. It selects a cluster's Pods by their role in status.primary.
//   - There is no latency between zones. The API server, the controller and the clients are in no zone.
//   - The scheduler has no default spreading, so "spread: none" shows the worst case.
//
// This package is not a stable API.
package maintenance
