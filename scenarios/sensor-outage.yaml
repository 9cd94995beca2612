title: One failed measurement should not stop the reconcile
chapter: Writing an operator
lesson: |
  ## The question
  The metrics pipeline is down, so the operator cannot measure how full the disks
  are. Meanwhile, the database's Pod is deleted. Should the operator still replace
  it?

  ## What to watch
  - `give-up` returns an error whenever a read fails, so each reconcile ends
    before its first step. It never creates the Pod. It never updates the status
    either, so the status still says Ready.
  - `degrade` reports the failed disk sensor in a condition, skips the one
    decision that needs the sensor, and creates the Pod.

  ## The fix
  Let a measurement have the value "unknown", and let each step decide whether it
  can run without it. Never treat "unknown" as "unhealthy": if all its probes
  fail, an operator must not conclude that every instance is down.

  ## In the real world
  `if err != nil { return err }` is the right habit almost everywhere else in Go,
  which is why this bug is common. Monitoring also tends to fail during the same
  incidents as the system that it measures.

  ## Next
  `observed-generation`: a reconcile ends by writing the status. Which spec does
  that status describe?
duration: 5m

cluster:
  replicas: 1

controllers:
  - {name: give-up, type: operator, onSensorError: give-up}
  - {name: degrade, type: operator}

timeline:
  - at: 20s
    name: outage
    sensorOutage: {sensor: disk, for: 1h}
  - at: 1m
    deletePod: {target: primary}

expect:
  give-up: {downtime: 4m, reportedReady.final: 1, violates: [converges]}
  degrade: {downtime: {atMost: 10s}, errors: 0, violates: []}

try:
  - set: [timeline.outage.sensorOutage.sensor=health, timeline.outage.sensorOutage.mode=timeout]
    note: Make the Postgres health probes hang instead.

sliders:
  - label: How long the sensor fails
    vary: timeline.outage.sensorOutage.for=10s,30s,1m,2m,3m,1h
  - label: When the Pod is deleted
    vary: timeline.2.at=10s..3m:10s
