title: A loop that never looks never heals
chapter: Running Postgres by hand
lesson: |
  ## The question
  You scale a database by running the right commands, and they all succeed.
  Later someone deletes a Pod. Who notices?

  ## What to watch
  Each lane is one controller in its own copy of the world. All three handle the
  edit at 11s, and then a Pod is deleted. A ✗ marks a lane that broke a rule, or
  ended wrong, and a ! one that ended well but missed an objective.

  - `open-loop` did its job when it was told to, and has not looked since.
  - `watchdog` measures every 5s, so it heals within 5s. It pays for each look:
    compare `apiReads`, and think of 3,000 clusters.
  - `level` measures when an event says that something may have changed. It
    heals at once, and is idle the rest of the time.

  ## The fix
  Feed the result back. Measure what there is (the output), compare it with what
  is wanted (the setpoint), and act on the difference. A closed loop need not
  know what went wrong.

  ## In the real world
  A runbook, a deploy script or a one-off `kubectl create` is an open loop. A
  cron job that repairs things is a watchdog. An operator is the third lane.

  ## Next
  `ephemeral-storage`: a loop can bring a Pod back. Does its data come with it?
duration: 5m

cluster:
  replicas: 1

controllers:
  - open-loop
  - {type: watchdog, period: 5s}
  - level

# The edit is only the setting; the metrics are about the disturbance.
measureFrom: 41s

timeline:
  - at: 11s
    set: {replicas: 3}
  # Just after one of the watchdog's rounds, which is its worst case.
  - at: 41s
    name: deletion
    deletePod: {target: replica}
    note: Nobody runs the commands again.

expect:
  open-loop: {replicas.final: 2, apiReads: 0, violates: [converges]}
  watchdog:
    replicas.final: 3
    replicas.settlingTime: {atLeast: 1s, atMost: 5s}
    apiReads: {atLeast: 120}   # two lists in each of 60 rounds
    violates: []
  level:
    replicas.final: 3
    replicas.settlingTime: {atMost: 50ms}
    violates: []

try:
  - set: controllers.watchdog.period=30s
    note: Look less often. What does it save, and what does it cost?

sliders:
  - label: Watchdog's period
    vary: controllers.watchdog.period=1s,2s,5s,10s,20s,30s,1m
  - label: When the Pod is deleted
    vary: timeline.deletion.at=20s..2m:5s
