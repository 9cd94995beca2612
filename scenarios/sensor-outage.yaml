title: One broken sensor need not stop the loop
chapter: Writing an operator
lesson: |
  ## The question
  The metrics pipeline is down, so the operator cannot learn how full the disks
  are. Meanwhile the database's Pod is deleted. Should it be replaced?

  ## What to watch
  - `give-up` treats every failed read as an error, and returns it. Each pass
    ends before its first step. The Pod is never made, and the status, which
    is never written, goes on saying Ready.
  - `degrade` notes "the disk sensor is out" in a condition, skips the one
    decision that needs it, and makes the Pod.

  ## The fix
  Make "not known" a value that the snapshot can hold, and let each step decide
  what it can do without. Take care that it never reads as "bad": an operator
  whose probes all fail must not conclude that every instance is dead.

  ## In the real world
  `if err != nil { return err }` is the right habit nearly everywhere else in Go,
  which is how it gets here. And sensors tend to fail on the same bad days as
  what they measure.

  ## Next
  `observed-generation`: a pass ends by writing the status. What does that
  promise?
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
    note: Now it is the probes of Postgres that hang.

sliders:
  - label: How long the sensor fails
    vary: timeline.outage.sensorOutage.for=10s,30s,1m,2m,3m,1h
  - label: When the Pod is deleted
    vary: timeline.2.at=10s..3m:10s
