title: The backup schedule decides how long a restore takes
chapter: Backups, drains and regions
lesson: |
  ## The question
  Someone drops a table at 15:55, and you ask for a restore at 16:10. Can the
  database go back to just before the mistake, and how long is it down?

  ## What to watch
  A restore downloads the last base backup from before the target. It then
  replays all the WAL from that backup to the target, in one process. The clients
  write 4MB of WAL a second, and it is replayed at 40MB a second.

  - `nightly` has only the backup from 08:00, when the run begins. It must replay
    eight hours of WAL, which takes 48 minutes.
  - `hourly` starts from the backup of 15:00, and replays 55 minutes of WAL.
  - `keeps-one` is hourly too, but keeps one backup. That of 16:00 has replaced
    the last one from before the mistake, so the operator refuses the restore.
  - `slow-bucket` uploads more slowly than the clients write, so its archive is
    an hour behind. The operator must wait until the archive reaches the target.

  ## The fix
  Choose the backup schedule from how long a restore may take, and the retention
  from how late a mistake may be noticed. Alert on the archive's lag, and
  practise the restore.

  ## In the real world
  Postgres finds out that the archive ends too soon only after it has replaced
  the data and replayed everything. This operator checks first. One that did not
  is in github.com/CrunchyData/postgres-operator/issues/3142.

  ## Next
  `node-drain`: what does routine maintenance of a node do to a database?
start: "08:00"
duration: 11h
signal: writable

cluster:
  replicas: 2
  storage: 100Gi
  archive: {schedule: "0 * * * *"}
clients:
  writeRate: 4MB/s
  growth: 0%
plant:
  initial: {diskUsed: 7Gi}   # 6Gi of tables, and 1Gi of WAL
  postgres: {replayRate: 40MB/s}

controllers:
  - {name: nightly, type: operator, override: {cluster: {archive: {schedule: "0 0 * * *"}}}}
  - {name: hourly, type: operator}
  - {name: keeps-one, type: operator, override: {cluster: {archive: {retention: 1}}}}
  - {name: slow-bucket, type: operator, override: {plant: {bucket: {uploadRate: 3.5MB/s}}}}

timeline:
  - at: "16:10"
    name: restore
    restore: {to: "15:54"}
    note: A table was dropped at 15:55.

objectives:
  recoveryTime: {atMost: 15m}

expect:
  # 6Gi at 100MB/s is 64s. Each hour of WAL takes 6m to replay, and Postgres 5s to start.
  nightly: {recoveryTime: {atLeast: 48m30s, atMost: 48m45s}, lostWrites: 0, violates: []}
  hourly: {recoveryTime: {atLeast: 6m30s, atMost: 6m45s}, lostWrites: 0, violates: []}
  keeps-one: {recoveryTime: never, downtime: 0s, violates: [converges]}
  slow-bucket: {recoveryTime: {atLeast: 55m}, lostWrites: 0, violates: []}

try:
  - set: timeline.restore.restore.to=16:05
    note: A target after the last backup works even with one backup.

figure:
  lanes: [nightly, hourly]
  from: "15:45"
  to: "17:15"

sliders:
  - label: Replay rate
    vary: plant.postgres.replayRate=10MB/s,20MB/s,40MB/s,100MB/s
  - label: Backups that keeps-one keeps
    vary: controllers.keeps-one.override.cluster.archive.retention=1..4
