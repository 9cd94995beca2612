title: A dead standby fills the primary's disk
chapter: Disks and settings
lesson: |
  ## The question
  A standby is down for hours. The tables do not grow at all, yet the primary's
  disk does. Will growing it help?

  ## What to watch
  The standby has a replication slot on the primary, a promise to keep all the
  WAL that it has not had: 6.7Gi more each hour.

  - `fixed-disk` may not grow its 20Gi, and is full in under three hours.
  - `growing` goes up to its `maxSize` of 30Gi, and is full an hour and a half
    later. The loop works as designed, on a symptom.
  - `capped-slot` lets a slot hold 5GB. At the next checkpoint past that, it
    breaks the promise and frees the WAL. The standby cannot catch up when it
    returns, so the operator clones it again.

  A disk that WAL fills is worse than one that tables fill. Postgres cannot make
  its next WAL file, so it panics, and cannot start again until there is room.

  The operator does not fail over from a full disk: here that would only move
  the problem, and usually the standbys are just as full.

  ## The fix
  Bound whatever piles up. A lost standby costs a copy, and a full primary costs
  an outage: set `max_slot_wal_keep_size`, and alert on idle slots.

  ## In the real world
  The default is -1, no limit. Modelled on
  github.com/zalando/postgres-operator/issues/2012.

  ## Next
  `max-connections`: a setting that the primary and its standbys must agree on.
duration: 6h
signal: diskUsage

cluster:
  replicas: 3
  storage: 20Gi
clients:
  writeRate: 2MB/s
  growth: 0%   # it only updates rows in place

controllers:
  - {name: fixed-disk, type: operator, maxSize: 20Gi}
  - {name: growing, type: operator, maxSize: 30Gi}
  - name: capped-slot
    type: operator
    maxSize: 30Gi
    override: {cluster: {parameters: {max_slot_wal_keep_size: 5GB}}}

timeline:
  - at: 10m
    name: broken
    killPostgres: {target: db-2, for: 5h}

expect:
  # The tables hold 3Gi. So WAL fills 17Gi by 2h42m, and 27Gi by 4h12m.
  fixed-disk: {downtime: {atLeast: 3h17m, atMost: 3h18m}, resizes: 0, violates: [converges, disk-not-full, goes-quiet]}
  growing: {downtime: {atLeast: 1h48m, atMost: 1h49m}, resizes: 1, violates: [converges, disk-not-full, goes-quiet]}
  capped-slot: {downtime: 0s, resizes: 0, healthy.final: 3, violates: []}

try:
  - set: controllers.growing.maxSize=1Ti
    note: With no ceiling it survives, and pays for a disk that can never shrink.

sliders:
  - label: How long the standby is down
    vary: timeline.broken.killPostgres.for=30m..5h:30m
  - label: Largest disk of growing
    vary: controllers.growing.maxSize=20Gi..80Gi:10Gi
