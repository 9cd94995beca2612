title: Reading state twice in one reconcile causes failovers
chapter: Writing an operator
lesson: |
  ## The question
  A reconcile has several steps. Is it more accurate for each step to read the
  state again, so that it has the newest data?

  ## What to watch
  `max_connections` is lowered, so the primary must be restarted in place. Both
  operators restart it immediately. They record the reason later, in the status
  step, which comes last.

  - In `per-step`, the database step sees a healthy primary, and correctly
    restarts it. The role step reads the state again, and sees a primary that is
    down with no recorded reason. It fails over, which is also correct for what it
    saw. The new primary has the old value and must be restarted in place too, so
    the cycle repeats forever.
  - In `once`, both steps see the same healthy primary. The next reconcile sees
    that the primary is down, and also sees the reason in the status.

  ## The fix
  Read the state once, at the start of the reconcile, and do not let any step
  change that snapshot. A slightly old snapshot describes a state that really
  existed. Several separate reads can describe a state that never existed.

  `once` can still go wrong if it crashes after the restart and before it records
  the reason. The default operator prevents that too: it records the reason first,
  and restarts Postgres in the next reconcile.

  ## In the real world
  The second read is rarely this obvious. It is usually in a helper function,
  several calls deep, that asks the database whether it is the primary.

  ## Next
  `sensor-outage`: what to do when part of the snapshot cannot be read.
duration: 3m

cluster:
  replicas: 3
  parameters: {max_connections: 500}

controllers:
  - {name: per-step, type: operator, failoverDelay: 0s, noteRestart: after, snapshot: per-step}
  - {name: once, type: operator, failoverDelay: 0s, noteRestart: after}

timeline:
  - at: 30s
    set: {parameters: {max_connections: 200}}

expect:
  per-step: {failovers: {atLeast: 5}, downtime: {atLeast: 15s}}
  once: {failovers: 0, downtime: {atLeast: 5s, atMost: 7s}, drifted.final: 0, violates: []}   # one restart

try:
  - set: controllers.per-step.failoverDelay=10s
    note: A failover delay hides the bug, but only while restarts are fast.
  - set: controllers.per-step.noteRestart=before
    note: If the reason is recorded before the restart, every later read includes it.

sliders:
  - label: Failover delay of per-step
    vary: controllers.per-step.failoverDelay=0s..15s:1s
  - label: Pod start time
    vary: plant.podStart=1s..15s:1s
