title: The running configuration can drift from the spec
chapter: Closing the loop
lesson: |
  ## The question
  The operator has applied the Postgres parameters in the spec, and the spec has
  not changed since. Does the operator need to check the parameters again?

  ## What to watch
  A parameter exists in three places: the spec, the configuration file, and the
  running server. Two people edit the files by hand. The first reloads Postgres,
  so that change takes effect immediately. The second lowers `max_connections`
  without a reload, so nothing happens until Postgres next starts.

  - `trust` compares the spec with its own record of what it applied, and they
    match. After a crash, the primary accepts only 17 of its 60 clients, while the
    status says Ready. `downtime` counts the fraction of clients that cannot
    connect.
  - `ask` queries each server for the values on disk and the values in effect. It
    does this on a timer, called a resync, so it soon reverts each edit. The file
    is correct when Postgres crashes.

  ## The fix
  Measure the system that you control (the plant), instead of your record of what
  you wrote to it. A controller that trusts its last write is still an open loop.

  ## In the real world
  `pg_settings` shows the values in effect, and `pg_file_settings` shows the
  values on disk. Checking only `pending_restart` would miss the second edit,
  because it becomes true only after a reload.

  ## Next
  `missed-event`: an event triggers each reconcile. What happens if the event is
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
  trust: {drifted.final: 2, connections.final: 17, reportedReady.final: 1, violates: [converges]}   # 3 connections are reserved
  ask: {drifted.final: 0, connections.final: 60, violates: []}

try:
  - set: controllers.ask.resync=off
    note: Editing a file sends no event. Without a resync, the first edit lasts until the crash.

sliders:
  - label: Resync period of ask
    vary: controllers.ask.resync=10s,20s,30s,1m,2m,5m,off
  - label: When the file is edited
    vary: timeline.time-bomb.at=1m..230s:10s
