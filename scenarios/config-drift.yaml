title: What you last wrote is not what is running
chapter: Closing the loop
lesson: |
  ## The question
  The operator has applied the spec's parameters, and the spec has not changed.
  Is there any need to look again?

  ## What to watch
  A parameter is in three places: the spec, the file, and the running server.
  Two people edit files by hand. One reloads, and that takes effect at once. The
  other lowers `max_connections` and leaves, and nothing happens until Postgres
  next starts.

  - `trust` compares the spec with its record of having applied the spec. They
    agree. After a crash the primary has room for 17 of its 60 clients, and the
    status says Ready. `downtime` counts the share that is shut out.
  - `ask` asks each server what it has on disk and in effect. It does so on a
    timer, its resync, so no edit lasts long and the crash finds a good file.

  ## The fix
  Measure the plant, which is the thing that you control, and not your record of
  it. A controller that trusts its last write is an open loop with extra steps.

  ## In the real world
  `pg_settings` gives the values in effect, and `pg_file_settings` those on
  disk. `pending_restart` alone would miss the second edit: it turns true only
  after a reload.

  ## Next
  `missed-event`: a loop must be woken. What if the event that should do it is
  lost?
duration: 6m
signal: drifted

cluster:
  replicas: 3
  parameters: {max_connections: 100, work_mem: 4MB}
clients:
  connections: 60

controllers:
  - {name: trust, type: operator, config: trust}
  - {name: ask, type: operator}

timeline:
  - at: 30s
    name: tuning
    editConfig: {target: db-2, parameters: {work_mem: 1GB}, then: reload}
  - at: 2m30s
    name: time-bomb
    editConfig: {target: primary, parameters: {max_connections: 20}, then: nothing}
  - at: 4m
    killPostgres: {target: primary}

expect:
  trust: {drifted.final: 2, connections.final: 17, reportedReady.final: 1, violates: [converges]}   # 3 are reserved
  ask: {drifted.final: 0, connections.final: 60, violates: []}

try:
  - set: controllers.ask.resync=off
    note: No event comes of an edited file. With no timer, the first edit lasts until the crash.

sliders:
  - label: Resync of ask
    vary: controllers.ask.resync=10s,20s,30s,1m,2m,5m,off
  - label: When the file is edited
    vary: timeline.time-bomb.at=1m..230s:10s
