title: Each decision right, and wrong together
chapter: Writing an operator
lesson: |
  ## The question
  A reconcile has several steps. Would it not be more accurate for each to look
  for itself, and have the freshest facts?

  ## What to watch
  `max_connections` is lowered, so the primary must be restarted in place. Both
  operators here do so at once, and leave the note that says why to the status
  step, which comes last.

  - In `per-step`, the database step sees a healthy primary, and restarts it.
    Right. The role step looks again, sees a primary that is down for no
    recorded reason, and fails over. Right too. The new primary has the old
    value, and so must be restarted in place, and it never ends.
  - In `once`, both steps see the same healthy primary. The next pass sees it
    down, together with the note in the status that says why.

  ## The fix
  Gather once, at the top, and let no step change what was gathered. A snapshot
  that is a little old describes a world that existed. Several fresh looks may
  describe one that never did.

  `once` is still open to a crash between the restart and its note. The default
  operator closes that too: it writes the note first, and restarts a pass later.

  ## In the real world
  The second look is seldom so plain. It hides in a helper, three calls down,
  that asks the database whether it is the primary.

  ## Next
  `sensor-outage`: what to do when a part of the snapshot cannot be had.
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
    note: A delay hides the bug, for as long as restarts are quick.
  - set: controllers.per-step.noteRestart=before
    note: A decision that is written down first is there for every look to see.

sliders:
  - label: Failover delay of per-step
    vary: controllers.per-step.failoverDelay=0s..15s:1s
  - label: Pod start time
    vary: plant.podStart=1s..15s:1s
