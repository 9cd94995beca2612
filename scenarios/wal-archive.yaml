title: The bucket is down, and the disk fills with WAL
chapter: Backups, drains and regions
lesson: |
  ## The question
  The bucket that holds the backups is down for four hours. The tables do not
  grow, and every Pod is ready. What happens to the primary?

  ## What to watch
  Postgres removes a WAL file only after it has been archived. So the primary
  keeps 6.7Gi more each hour, while the cluster's status still says Ready.

  - `fixed-disk` cannot resize its 20Gi disk, which is full after two and a half
    hours. It does not recover when the bucket does, because the archiver runs
    inside the Postgres that can no longer start.
  - `archiving-off` has a person who turns archiving off after an hour, and on
    again when the bucket is back. There is no outage. But no restore can reach
    those hours, and the operator must take a new base backup.
  - `growing` resizes its disk until the bucket is back, and then catches up.

  In every lane, `recoveryPoint` counts the commits that losing the cluster would
  lose. It rises for as long as nothing is archived.

  ## The fix
  Alert when archiving fails, because no readiness check will. Leave the disk
  room to grow for as long as it may take you to repair the bucket.

  ## In the real world
  `pg_stat_archiver` shows the failures, and CloudNativePG reports them in its
  ContinuousArchiving condition. This lesson is based on
  github.com/CrunchyData/postgres-operator/issues/2525.

  ## Next
  `point-in-time`: what the archive is for, and how long it takes to use it.
duration: 6h
signal: diskUsage

cluster:
  replicas: 3
  storage: 20Gi
  archive: {schedule: "0 0 * * *"}
clients:
  writeRate: 2MB/s
  growth: 0%   # the clients only update existing rows

controllers:
  - {name: fixed-disk, type: operator, maxSize: 20Gi}
  - {name: archiving-off, type: operator, maxSize: 20Gi}
  - {name: growing, type: operator, maxSize: 60Gi}

timeline:
  - at: 10m
    name: outage
    bucketOutage: {for: 4h}
  - at: 1h10m
    lanes: [archiving-off]
    set: {archive: {enabled: false}}
  - at: 4h15m
    lanes: [archiving-off]
    set: {archive: {enabled: true}}

expect:
  # The tables hold 3Gi. At 2MB/s, WAL fills the other 17Gi in 2h32m, so by 2h42m.
  fixed-disk: {downtime: {atLeast: 3h17m, atMost: 3h19m}, violates: [converges, disk-not-full, goes-quiet]}
  archiving-off: {downtime: 0s, baseBackups: 1, violates: []}
  # Four hours of 100 commits a second, and at most a minute until the archiver retries.
  growing: {downtime: 0s, baseBackups: 0, recoveryPoint.peak: {atLeast: 1440000, atMost: 1447000}, violates: []}

try:
  - set: timeline.outage.bucketOutage.for=2h
    note: A shorter outage fits on the fixed disk.

figure:
  lanes: [fixed-disk, growing]

sliders:
  - label: How long the bucket is down
    vary: timeline.outage.bucketOutage.for=30m..4h:30m
  - label: Maximum disk size of growing
    vary: controllers.growing.maxSize=20Gi..60Gi:10Gi
