title: Each direction has one safe order
chapter: Disks and settings
lesson: |
  ## The question
  `max_connections` needs a restart. You raise it from 100 to 500, and later
  lower it again. Which instance do you restart first?

  ## What to watch
  A standby's value may not be below the last that it has met in the primary's
  WAL. If it meets a higher one, it pauses its replay; with a lower one, it
  refuses to start.

  - `standbys-first` is right on the way up. On the way down its first standby
    never starts, and the rollout waits for it for ever.
  - `primary-first` is right on the way down. On the way up both standbys pause
    as soon as the primary is back. This operator asks them, so the pause lasts
    only 30ms. But the cure is a restart of both, and for 15s there is no standby
    to fail over to. Left paused, they would stay Ready and serve stale reads,
    and a promotion would shut one down.
  - `safe` goes up with the standbys first and a switchover (a planned change of
    primary), and down with the primary first, in place.

  ## The fix
  Keep the rule, and let the order follow from it: give a standby the greatest
  of what the spec asks, what the primary has, and what it has replayed.

  ## In the real world
  The same holds for `max_worker_processes`, `max_wal_senders`,
  `max_prepared_transactions` and `max_locks_per_transaction`. Modelled on
  github.com/fly-apps/postgres-flex/issues/188.

  ## Next
  `failover`: so far the primary has always come back. Now it does not.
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
    note: Change your mind halfway through.

sliders:
  - label: When the limit is lowered
    vary: timeline.down.at=40s..4m:10s
  - label: Pod start time
    vary: plant.podStart=5s..30s:5s
