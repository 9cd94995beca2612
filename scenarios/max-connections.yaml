title: Restart order matters when the connection limit changes
chapter: Disks and settings
lesson: |
  ## The question
  Changing `max_connections` requires a restart of Postgres. You raise it from 100
  to 500, and later lower it again. Do you restart the primary or the standbys
  first?

  ## What to watch
  A standby's value must not be lower than the latest value that it has read from
  the primary's WAL. If a running standby reads a higher value, it pauses replay.
  If it is restarted with a lower value, it refuses to start.

  - `standbys-first` works when the value is raised. When the value is lowered,
    the first standby never starts, and the rollout waits for it forever.
  - `primary-first` works when the value is lowered. When the value is raised,
    both standbys pause as soon as the primary is back. This operator queries
    them, so the pause lasts only 30ms. But it must restart both, and for 15s
    there is no standby to fail over to. If they were left paused, they would stay
    Ready and serve stale reads, and a promotion would shut one down.
  - `safe` raises the value on the standbys first, followed by a switchover (a
    planned change of primary). It lowers the value on the primary first, with a
    restart in place.

  ## The fix
  Raise the limit on the standbys first, and lower it on the primary first. One
  rule gives both orders: set each standby to the highest of the value in the
  spec, the primary's value, and the value that the standby last replayed.

  ## In the real world
  The same applies to `max_worker_processes`, `max_wal_senders`,
  `max_prepared_transactions` and `max_locks_per_transaction`. This lesson is
  based on github.com/fly-apps/postgres-flex/issues/188.

  ## Next
  `failover`: so far the primary has always come back. What happens when it does
  not?
duration: 6m
signal: healthy

cluster:
  replicas: 3
  parameters: {max_connections: 100}
plant:
  podStart: 15s

controllers:
  - {name: standbys-first, type: operator, restartOrder: standbys-first}
  - {name: primary-first, type: operator, restartOrder: primary-first}
  - {name: safe, type: operator}

timeline:
  - at: 30s
    name: up
    set: {parameters: {max_connections: 500}}
  - at: 3m
    name: down
    set: {parameters: {max_connections: 100}}

expect:
  standbys-first: {healthy.final: 2, drifted.final: 2, violates: [converges]}
  primary-first: {replayPauses: 2, serving.trough: 1, healthy.final: 3, drifted.final: 0}
  safe: {replayPauses: 0, serving.trough: 2, healthy.final: 3, drifted.final: 0, switchovers: 1, lostWrites: 0, violates: []}

try:
  - set: timeline.down.at=50s
    note: Lower the limit again while the first change is still rolling out.

sliders:
  - label: When the limit is lowered
    vary: timeline.down.at=40s..4m:10s
  - label: Pod start time
    vary: plant.podStart=5s..30s:5s
