// Package fleet is the parts that watch many clusters: how long each takes to converge,
// and what they cost the controller under test.
//
// # Signals and metrics
//
// Each signal combines those of the clusters:
//
//   - The counts of Pods, connections and traffic are sums.
//   - The signals writable, reportedReady, overloaded, utilization, seenUtilization and latency are means.
//   - The signals replicationLag and diskUsage are the worst cluster's, and diskUsed and diskSize are the fullest
//     disk's.
//
// Counters and times are sums, which the viewers label as totals. An invariant is broken if any cluster breaks it, and
// its detail names the first.
//
// A sum hides one cluster's trouble, and lets a surplus cancel a shortage. So a fleet also has these:
//
//   - unconverged counts the clusters that differ from their spec: Pods are missing, surplus or unready, a database is
//     unhealthy, or a deletion has not finished.
//   - convergeTime.p50, .p90, .p99 and .max are percentiles, by nearest rank, over the clusters that left their spec.
//     Each counts with the longest time that it took to return, or with "never".
//   - queueWait.p50, .p90, .p99 and .max say how long keys waited for a worker.
//   - apiRate is the controller's requests a second.
//   - cachedObjects counts the objects in all its caches, and cachedPerProcess the most in any one process.
//
// # Deleting a database, and creating it again
//
// The actions deleteCluster and createCluster work on a database under the operator, watchdog and edge controllers.
//
// With background or foreground propagation, the instances stop. Each claim is removed, with its data, once its Pod has
// gone. A new cluster of the same name starts empty, as each name becomes free.
//
// With orphan propagation, the instances and volumes stay, and continue to serve. A new cluster of the same name adopts
// them, with their primary.
//
// What goes with a deleted cluster is neither lostWrites nor downtime. Both count again once a new one serves.
//
// Every claim has the finalizer kubernetes.io/pvc-protection: deleted, it stays for as long as a Pod on a node uses
// it. Deleting a claim that a live cluster's spec still asks for breaks no-lost-volume at once, though nothing may
// show until the Pod restarts. The lesson time-travel has a janitor do that from a cache that has gone back in time.
//
// # Simplifications and limits
//
//   - A reconcile takes no CPU, and the API server answers as fast under any load. A list of 30,000 Pods takes one
//     call's latency. So a resync from the cache is free, and large lists are too cheap.
//   - All clusters start with one spec, and their sensors sample at the same instants.
//   - The hpa, pid and on-off controllers go through the clusters one after another, with a state for each. The
//     operator has one worker in each shard.
//   - The other applications' Pods never change, and take no room on the nodes.
//   - Faults in the controller's events, calls and sensors cannot be confined to some clusters.
//   - The commands analyze and tune study one loop, and refuse a fleet.
//   - Beyond eventLimit, a fleet may use 1,000 events for each Pod that it starts with, and 10 more each simulated
//     second. A cluster counts as at least three Pods.
//
// This package is not a stable API.
package fleet
