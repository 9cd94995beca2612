title: Without feedback, a deleted Pod is never replaced
chapter: Running Postgres by hand
lesson: |
  ## The question
  You scale a database by running the right commands, and they all succeed. Later,
  someone deletes a Pod. Does anything notice and replace it?

  ## What to watch
  Each lane runs one controller in its own copy of the simulation. All three
  handle the spec change at 11s, and then a Pod is deleted. A ✗ marks a lane that
  broke a rule or ended in the wrong state. A ! marks a lane that ended in the
  right state but missed an objective.

  - `open-loop` ran its commands when the spec changed, and never checks the
    result.
  - `watchdog` counts the Pods every 5s, so it replaces the Pod within 5s. Every
    check calls the API server: compare `apiReads`, and imagine 3,000 clusters.
  - `level` counts the Pods when an event says that something may have changed. It
    replaces the Pod immediately, and is idle the rest of the time.

  ## The fix
  Use feedback. Measure the actual state (the output), compare it with the desired
  state (the setpoint), and act on the difference. Such a closed loop does not
  need to know what went wrong.

  ## In the real world
  A runbook, a deploy script or a one-off `kubectl create` is an open loop. A cron
  job that repairs things is a watchdog. An operator works like the third lane.

  ## Next
  `ephemeral-storage`: a controller can replace a Pod. Does the new Pod have the
  old data?
duration: 5m

cluster:
  replicas: 1

controllers:
  - open-loop
  - {type: watchdog, period: 5s}
  - level

# The spec change only prepares the cluster. The metrics measure the deletion.
measureFrom: 41s

timeline:
  - at: 11s
    set: {replicas: 3}
  # This is just after one of the watchdog's checks, which is its worst case.
  - at: 41s
    name: deletion
    deletePod: {target: replica}
    note: Nobody runs the commands again.

expect:
  open-loop: {replicas.final: 2, apiReads: 0, violates: [converges]}
  watchdog:
    replicas.final: 3
    replicas.settlingTime: {atLeast: 1s, atMost: 5s}
    apiReads: {atLeast: 120}   # two list calls in each of 60 checks
    violates: []
  level:
    replicas.final: 3
    replicas.settlingTime: {atMost: 50ms}
    violates: []

try:
  - set: controllers.watchdog.period=30s
    note: Check less often. How many calls does that save, and how much later is the repair?

sliders:
  - label: Check period of the watchdog
    vary: controllers.watchdog.period=1s,2s,5s,10s,20s,30s,1m
  - label: When the Pod is deleted
    vary: timeline.deletion.at=20s..2m:5s
