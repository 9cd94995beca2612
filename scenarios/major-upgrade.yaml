title: An operation that must not be done twice
chapter: Writing an operator
lesson: |
  ## The question
  A major upgrade is a recipe: prepare a new directory, stop, run `pg_upgrade`,
  swap the directories, start. A reconciler can be cut off anywhere, and then
  runs again from the top. How do you fit the one into the other?

  ## What to watch
  The first four lanes run the recipe in one pass, and each crashes once.

  - After `prepare`, `stop` or `upgrade`, the next pass begins by preparing a
    directory that is already there, and fails, for ever.
  - After `swap`, it finds the version right and nothing to do. No one starts
    Postgres.

  `resumable` crashes after every step. It records the intent in the status, and
  then takes one step in each pass, chosen by what it finds on the disk. Last,
  the standby is cloned again, since it cannot follow the new system.

  ## The fix
  Turn the sequence into a function from the state to the next step. A step need
  not be safe to repeat, if you can see that it has been done.

  ## In the real world
  `initdb` refuses a directory that is not empty, and `pg_upgrade --link`
  disables the old one before it starts linking, so a run that is cut off can
  leave neither able to start. Data migrations and restores have the same shape.

  ## Next
  `torn-snapshot`: each step acts on the state. Should each look for itself?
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
  # 30s of pg_upgrade, 5s to start, two crashes of 5s, and the way back in.
  resumable: {writable.final: 1, healthy.final: 2, lostWrites: 0, downtime: {atLeast: 45s, atMost: 49s}, violates: []}

try:
  - set: timeline.crash.skip=true
    note: With no crash in the lane stop, its recipe works. That is why it gets shipped.

sliders:
  - label: Downtime after the stop command
    vary: timeline.crash.crashController.for=0s..1m:5s
  - label: Replicas
    vary: cluster.replicas=1..4
