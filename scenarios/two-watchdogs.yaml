title: Two scripts promote two standbys
chapter: Failing over
lesson: |
  ## The question
  A watchdog is a single point of failure, so you run a second. The primary
  dies. What do they do?

  ## What to watch
  - In `two-scripts`, each has its own idea of who the primary is. The quicker
    promotes db-1, and moves the Service. The slower still has db-0 down as the
    primary, looks for a standby, and finds that db-2 is the only one left.
    It asks one instance at a time, so db-2 even seems a little ahead of db-1,
    but it reads neither positions nor db-1's word that it is a primary.
    Clients end up on both. When db-0 returns, it is a third.
  - In `two-operators`, who the primary is stands in the cluster's status, and a
    choice counts only once it is written there. Both reach for it; one write
    conflicts; and both then carry out the choice that stands.

  ## The fix
  A decision that must be made once needs one place to be made in, with a
  compare-and-swap. Leader election then saves the wasted work, but it is not
  what makes this safe.

  ## In the real world
  Every write to Kubernetes can carry the resourceVersion that it was based on.
  Patroni does the same with a key in etcd.

  ## Next
  `crash-mid-failover`: one controller is enough for that, if it forgets.
duration: 4m
signal: primaries

cluster:
  replicas: 3
plant:
  postgres: {lag: 1ms}   # the standbys keep up, so a failover alone loses nothing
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
    note: In lockstep they happen to pick the same standby. Still, neither stops db-0 when it returns.

sliders:
  - label: Period of the second script
    vary: controllers.two-scripts.alongside.second.period=1s..15s:1s
  - label: Replication lag
    vary: plant.postgres.lag=1ms,10ms,100ms,1s
