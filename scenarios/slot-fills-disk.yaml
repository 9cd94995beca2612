title: A failed standby fills the primary's disk
chapter: Disks and settings
lesson: |
  ## The question
  A standby is down for hours. The tables do not grow, but disk usage on the
  primary keeps rising. Does resizing the disk help?

  ## What to watch
  The standby has a replication slot on the primary. The slot makes the primary
  keep all the WAL that the standby has not received, which is 6.7Gi more each
  hour.

  - `fixed-disk` is not allowed to resize its 20Gi disk, which is full in under
    three hours.
  - `growing` resizes up to its `maxSize` of 30Gi, and is full an hour and a half
    later. The controller works as designed, but it treats only the symptom.
  - `capped-slot` limits a slot to 5GB. At the first checkpoint past that limit,
    Postgres invalidates the slot and removes the WAL. The standby cannot catch up
    when it returns, so the operator clones it again.

  A disk that is full of WAL is worse than one that is full of tables. Postgres
  cannot create its next WAL file, so it panics, and it cannot start again until
  there is free space.

  The operator does not fail over when a disk is full. Here that would only move
  the problem, and usually the standbys' disks are just as full.

  ## The fix
  Put a limit on anything that accumulates. Set `max_slot_wal_keep_size`, and
  alert on inactive replication slots. A lost standby only needs a new copy of the
  data, but a full primary causes an outage.

  ## In the real world
  The default is -1, which means no limit. This lesson is based on
  github.com/zalando/postgres-operator/issues/2012.

  ## Next
  `max-connections`: a setting that must be compatible between the primary and its
  standbys.
duration: 6h
signal: diskUsage

cluster:
  replicas: 3
  storage: 20Gi
clients:
  writeRate: 2MB/s
  growth: 0%   # the clients only update existing rows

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
    note: With a very high size limit there is no outage, but you pay for a disk that cannot shrink.

sliders:
  - label: How long the standby is down
    vary: timeline.broken.killPostgres.for=30m..5h:30m
  - label: Maximum disk size of growing
    vary: controllers.growing.maxSize=20Gi..80Gi:10Gi
