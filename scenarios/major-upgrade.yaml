title: A major upgrade must be able to resume after a crash
chapter: Writing an operator
lesson: |
  ## The question
  A major Postgres upgrade is a sequence: prepare a new directory, stop, run
  `pg_upgrade`, swap the directories, and start. A reconcile can be interrupted at
  any point, and then starts again from the beginning. How can it run this
  sequence safely?

  ## What to watch
  The first four lanes run the whole sequence in one reconcile. Each crashes once,
  after the step that it is named for.

  - After `prepare`, `stop` or `upgrade`, the next reconcile tries to prepare a
    directory that already exists. It fails, and so does every retry.
  - After `swap`, the next reconcile finds the right version, and concludes that
    there is nothing to do. Nothing starts Postgres.

  `resumable` crashes after every step. It records the planned upgrade in the
  status. Then each reconcile inspects the disk, and runs only the next step.
  Finally it clones the standby again, because the old standby cannot replicate
  from the upgraded primary.

  ## The fix
  In each reconcile, work out the next step from the current state, and run only
  that step. A step does not have to be safe to repeat if you can detect that it
  is already done.

  ## In the real world
  `initdb` refuses a directory that is not empty. `pg_upgrade --link` disables the
  old directory before it starts linking, so after an interrupted run it is
  possible that neither directory can start. Data migrations and restores have the
  same problem.

  ## Next
  `torn-snapshot`: each step acts on the current state. Should each step read that
  state again?
duration: 5m

cluster:
  replicas: 2
  version: 17

controllers:
  - {name: prepare, type: operator, upgrade: runbook}
  - {name: stop, type: operator, upgrade: runbook}
  - {name: upgrade, type: operator, upgrade: runbook}
  - {name: swap, type: operator, upgrade: runbook}
  - {name: resumable, type: operator}

timeline:
  - at: 30s
    set: {version: 18}
  - {when: {command: prepare}, lanes: [prepare, resumable], crashController: {for: 5s}}
  - {when: {command: stop}, lanes: [stop, resumable], crashController: {for: 5s}, name: crash}
  - {when: {command: upgrade}, lanes: [upgrade, resumable], crashController: {for: 5s}}
  - {when: {command: swap}, lanes: [swap, resumable], crashController: {for: 5s}}
  - {when: {command: start}, lanes: [resumable], crashController: {for: 5s}}

expect:
  prepare: {writable.final: 1, violates: [converges]}
  stop: {writable.final: 0, violates: [converges]}
  upgrade: {writable.final: 0, violates: [converges]}
  swap: {writable.final: 0, violates: [converges]}
  # 30s for pg_upgrade, 5s to start, two crashes of 5s, and the time to reconnect.
  resumable: {writable.final: 1, healthy.final: 2, lostWrites: 0, downtime: {atLeast: 45s, atMost: 49s}, violates: []}

try:
  - set: timeline.crash.skip=true
    note: Without a crash, the stop lane upgrades correctly. That is why this bug reaches production.

figure:
  lanes: [stop, resumable]

sliders:
  - label: Length of the crash after stop
    vary: timeline.crash.crashController.for=0s..1m:5s
  - label: Replicas
    vary: cluster.replicas=1..4
