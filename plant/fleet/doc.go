// Package fleet is the parts that watch many clusters: how long each takes to converge,
// and what they cost the controller under test.
//
// # Signals and metrics
//
//   - The sum: counts of Pods, connections, traffic.
//   - The mean: writable, reportedReady, overloaded, utilization, seenUtilization, latency.
//   - The worst: replicationLag and diskUsage; diskUsed and diskSize are those of the fullest disk.
//
// Counters and times are sums: 100 clusters that are each down for 2s make a downtime of 200s, which the table labels
// downtime (total). Charts and the stepper label a summed signal likewise, as in total replicas. An invariant is
// broken if any cluster breaks it, and its detail names the first.
//
// A sum hides one cluster's trouble, and lets a surplus cancel a lack. So a fleet has these too:
//
//   - unconverged: the clusters that are off their spec: Pods missing, surplus or unready, a database unhealthy, a
//     deletion not over.
//   - convergeTime.p50, .p90, .p99, .max: over the clusters that left their spec, the longest that each took to be
//     back, by nearest rank; never for one that is not.
//   - queueWait.p50, .p90, .p99, .max: how long keys waited for a worker.
//   - apiRate: the controller's requests a second.
//   - cachedObjects, cachedPerProcess: what its caches hold: in all, and at most in one process.
//
// # Deleting a database, and making it again
//
// deleteCluster and createCluster work on a database under operator, watchdog and edge.
//
//   - background, foreground. Instances and volumes: the instances stop. Each claim goes once its Pod has, and its
//     data with it. A new cluster of the name: starts empty, as each name comes free.
//   - orphan. Instances and volumes: they stay, and go on serving. A new cluster of the name: adopts them, with their
//     primary.
//
// What goes with a deleted cluster is neither lostWrites nor downtime. Both count again once a new one serves.
//
// Every claim has the finalizer kubernetes.io/pvc-protection: deleted, it stays for as long as a Pod on a node uses
// it. Deleting a claim that a live cluster's spec still asks for breaks no-lost-volume at once, though nothing may
// show until the Pod restarts. The lesson time-travel has a janitor do that from a cache that has gone back in time.
//
// # Simplifications
//
//   - A reconcile takes no CPU, and the API server answers as fast under any load. A list of 30,000 Pods takes one
//     call's latency. So a resync from the cache is free, and large lists are too cheap.
//   - All clusters start with one spec, and their sensors sample at the same instants.
//   - hpa, pid and on-off go through the clusters one after another, with a state for each. operator has one worker in
//     each shard.
//   - The other applications' Pods never change, and take no room on the nodes.
//   - analyze and tune are of one loop, and refuse a fleet.
//   - Beyond eventLimit, a fleet may use 1,000 events for each Pod that it starts with, and 10 more each simulated
//     second. A cluster counts as three Pods at least.
//
// This package is not a stable API.
package fleet
