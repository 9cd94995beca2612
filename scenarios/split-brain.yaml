title: Without fencing, a partition leaves two primaries
chapter: Failing over
lesson: |
  ## The question
  A network partition cuts the primary off from everything except its clients. The
  operator concludes that it has failed, and promotes a standby. What stops the
  old primary from accepting writes?

  ## What to watch
  - In `unfenced`, nothing stops it. Clients keep their open connections, and it
    keeps committing. When the network recovers, it is rewound, and every commit
    that it acknowledged during the partition is lost.
  - In `fenced`, the primary must keep renewing a Lease, and stops when it cannot.
    This is called fencing. There is never a second primary. But the old primary
    takes up to 12s to stop, and the commits from those seconds reach no standby.
  - In `fenced-sync`, those commits are never acknowledged, so no acknowledged
    commit is lost.

  Later, the API server is down for a minute while every Postgres instance is
  healthy. A fenced primary cannot tell this from a partition, so it also stops.

  ## The fix
  Use fencing so that there is only one primary, and synchronous replication so
  that a failover loses no commits. The cost is availability: the database is down
  whenever the API server that stores its Lease is down.

  ## In the real world
  Postgres itself does no fencing. Users have reported both sides of this
  trade-off: github.com/cloudnative-pg/cloudnative-pg/issues/7407 and
  github.com/zalando/postgres-operator/issues/354.

  ## Next
  `two-watchdogs`: there are two primaries again, because two controllers each
  promote one.
duration: 7m
signal: primaries

cluster:
  replicas: 3
clients:
  writes: 100/s
  lifetime: 4m   # a quarter of the clients reconnect every minute

controllers:
  - {name: unfenced, type: operator, fencing: false}
  - {name: fenced, type: operator}
  - {name: fenced-sync, type: operator, override: {cluster: {synchronous: 1}}}

timeline:
  - at: 30s
    name: cut
    partition: {cut: primary, from: [replicas, controller, api], for: 2m}
  - at: 4m30s
    name: outage
    apiOutage: {for: 1m}

expect:
  # The old primary has all the clients for 30s, three quarters for 60s, and half for
  # 30s.
  unfenced: {primaries.peak: 2, lostWrites: {atLeast: 9000, atMost: 9100}, violates: [no-lost-writes, one-primary]}
  # The primary last renewed its Lease at 28s, so it stops at 40s.
  fenced: {primaries.peak: 1, lostWrites: 1001, downtime: {atLeast: 50s}, violates: [no-lost-writes]}
  fenced-sync: {primaries.peak: 1, lostWrites: 0, downtime: {atLeast: 60s}, violates: []}

try:
  - set: timeline.outage.apiOutage.for=8s
    note: An API outage that is shorter than the Lease's renewal deadline does not stop the primary.

sliders:
  - label: Length of the partition
    vary: timeline.cut.partition.for=5s,10s,20s,30s,1m,2m,3m
  - label: Length of the API outage
    vary: timeline.outage.apiOutage.for=2s,4s,8s,15s,30s,1m
  - label: Connection lifetime
    vary: clients.lifetime=10s,30s,1m,2m,4m
