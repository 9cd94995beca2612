title: Two primaries, and what it costs to have one
chapter: Failing over
lesson: |
  ## The question
  The primary is cut off from everything but its clients. To the operator it is
  dead, so a standby is promoted. Who tells the old one?

  ## What to watch
  - In `unfenced`, no one does. Clients keep their open connections, and it
    keeps committing. When the network heals it is rewound, and all that it
    acknowledged meanwhile is gone.
  - In `fenced`, it must renew a Lease, and stops when it cannot. There is never
    a second primary. But it takes up to 12s to find out, and the commits of
    those seconds reach no standby.
  - In `fenced-sync`, those commits are never acknowledged, so none is lost.

  Then the API server is down for a minute, with every Postgres healthy. A
  fenced primary cannot tell that from being cut off, and stops too.

  ## The fix
  Fencing gives one primary, and synchronous commit makes it safe to change.
  The price is availability: the database is now down whenever the keeper of the
  Lease is.

  ## In the real world
  Postgres itself fences nothing. Both sides of the trade have been reported:
  github.com/cloudnative-pg/cloudnative-pg/issues/7407 and
  github.com/zalando/postgres-operator/issues/354.

  ## Next
  `two-watchdogs`: two primaries again, this time because two controllers chose.
duration: 7m
signal: primaries

cluster:
  replicas: 3
clients:
  writes: 100/s
  lifetime: 4m   # every minute, a quarter of them reconnect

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
  # All for 30s, three quarters for 60s, and half for 30s.
  unfenced: {primaries.peak: 2, lostWrites: {atLeast: 9000, atMost: 9100}, violates: [no-lost-writes, one-primary]}
  # It last renewed at 28s, and so stops at 40s.
  fenced: {primaries.peak: 1, lostWrites: 1001, downtime: {atLeast: 50s}, violates: [no-lost-writes]}
  fenced-sync: {primaries.peak: 1, lostWrites: 0, downtime: {atLeast: 60s}, violates: []}

try:
  - set: timeline.outage.apiOutage.for=8s
    note: An outage shorter than the Lease's deadline costs nothing.

sliders:
  - label: Length of the partition
    vary: timeline.cut.partition.for=5s,10s,20s,30s,1m,2m,3m
  - label: Length of the API outage
    vary: timeline.outage.apiOutage.for=2s,4s,8s,15s,30s,1m
  - label: Connection lifetime
    vary: clients.lifetime=10s,30s,1m,2m,4m
