title: A probe must allow time for crash recovery
chapter: Backups, drains and regions
lesson: |
  ## The question
  Postgres normally starts in five seconds, so a liveness probe that allows 30
  seconds looks generous. What happens after a crash under heavy writes?

  ## What to watch
  Postgres is killed four minutes after its last checkpoint. Before it accepts a
  connection, it must replay 2.4GB of WAL, which takes two minutes.

  - `liveness` fails three probes, and the kubelet restarts Postgres. Recovery
    saves no progress, so each start has the same two minutes of work. The restart
    backoff grows to five minutes, and the database never returns.
  - `short-startup` adds a startup probe that allows one minute. It loops too.
  - `startup` allows ten minutes. Recovery finishes, and the liveness probe only
    begins after that.

  ## The fix
  Add a startup probe, and make `failureThreshold` × `period` longer than the
  longest recovery: `max_wal_size` divided by the replay rate. A generous startup
  probe costs little, because it ends at its first success.

  The kubelet is a controller too. Its sensor cannot tell a slow start from a hung
  process, and its only action makes a slow start begin again.

  ## In the real world
  The default probe runs every 10 seconds, and fails after three tries. A liveness
  probe that runs a query has a second problem: it fails when clients hold every
  connection. This lesson is based on
  github.com/cloudnative-pg/cloudnative-pg/pull/11152.

  ## Next
  `zone-outage`: what happens when every node of a zone fails at once?
duration: 20m

cluster:
  replicas: 1
  storage: 100Gi
  parameters: {max_wal_size: 8GB}
plant:
  postgres: {recoveryRate: 20MB/s}
clients:
  writeRate: 10MB/s
  growth: 0%
probes:
  liveness: {check: pg_isready, period: 10s, failureThreshold: 3}

controllers:
  - {name: liveness, type: operator}
  - name: short-startup
    type: operator
    override: {probes: {startup: {period: 10s, failureThreshold: 6}}}
  - name: startup
    type: operator
    override: {probes: {startup: {period: 10s, failureThreshold: 60}}}

timeline:
  - name: crash
    at: 4m
    killPostgres: {target: primary}

expect:
  # Each start gets 30s, and the backoffs are 10s, 20s, 40s, 80s, 160s and 300s: the
  # restarts come at 4m30s, 5m10s, 6m, 7m10s, 9m, 12m10s and 17m40s.
  liveness: {probeRestarts: 7, downtime: 16m, violates: [converges]}
  # With 60s for each start: 5m, 6m10s, 7m30s, 9m10s, 11m30s and 15m10s.
  short-startup: {probeRestarts: 6, downtime: 16m, violates: [converges]}
  # 5s to start, 4m × 10MB/s ÷ 20MB/s = 2m to replay, 5s until the next probe, and 1s for the Service.
  startup: {probeRestarts: 0, downtime: 2m11s, violates: []}

try:
  - set: clients.writeRate=1MB/s
    note: Under light load every lane recovers, so a test may not find the problem.
  - set: plant.postgres.checkpoint=90s
    note: Frequent checkpoints leave less WAL to replay.
  - set: [cluster.replicas=3, cluster.synchronous=1]
    note: A standby takes over, but the old primary stays in its loop.

sliders:
  - label: Write rate
    vary: clients.writeRate=1MB/s..15MB/s:1MB/s
  - label: Startup failures allowed in short-startup
    vary: controllers.short-startup.override.probes.startup.failureThreshold=3..18:3
  - label: Recovery rate
    vary: plant.postgres.recoveryRate=10MB/s..100MB/s:10MB/s
