title: Two watchdog scripts promote two different standbys
chapter: Failing over
lesson: |
  ## The question
  One watchdog script is a single point of failure, so you run a second copy. Then
  the primary fails. Do the two scripts promote the same standby?

  ## What to watch
  - In `two-scripts`, each script keeps its own record of which instance is the
    primary. The faster script promotes db-1, and updates the Service. The slower
    script still records db-0 as the primary. It searches for a standby, and db-2
    is the only one left. It queries one instance at a time, so db-2 even appears
    slightly ahead of db-1, but it ignores both the WAL positions and db-1's
    report that it is a primary. Clients end up writing to both. When db-0
    returns, it is a third primary.
  - In `two-operators`, the cluster's status records which instance is the
    primary, and a choice is valid only after it is written there. Both operators
    try to write it, and one write fails with a Conflict. Both then carry out the
    choice that was saved.

  ## The fix
  If a decision must be made only once, store it in one place and write it with a
  compare-and-swap. Leader election avoids duplicate work, but it is the
  compare-and-swap that makes the decision safe.

  ## In the real world
  Every write to Kubernetes can include the resourceVersion that it was based on.
  Patroni does the same with a key in etcd.

  ## Next
  `crash-mid-failover`: a single controller can make the same mistake if it
  crashes.
duration: 4m
signal: primaries

cluster:
  replicas: 3
plant:
  postgres: {lag: 1ms}   # the standbys keep up, so a single failover loses no commits
clients:
  lifetime: 4m

controllers:
  - name: two-scripts
    type: watchdog
    alongside: [{name: second, type: watchdog, period: 7s}]
  - name: two-operators
    type: operator
    alongside: [{name: second, type: operator}]

timeline:
  - at: 30s
    failNode: {target: primary, for: 2m}

expect:
  two-scripts: {failovers: 2, primaries.peak: 3, lostWrites: {atLeast: 1}}
  two-operators: {failovers: 1, primaries.peak: 1, lostWrites: 0, violates: []}

try:
  - set: controllers.two-scripts.alongside.second.period=5s
    note: With the same period, they happen to choose the same standby. Neither stops db-0 when it returns.

sliders:
  - label: Period of the second script
    vary: controllers.two-scripts.alongside.second.period=1s..15s:1s
  - label: Replication lag
    vary: plant.postgres.lag=1ms,10ms,100ms,1s
