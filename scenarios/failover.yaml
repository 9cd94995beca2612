title: Where the downtime goes
chapter: Failing over
lesson: |
  ## The question
  To promote a standby to primary takes a tenth of a second. Why does a failover
  take half a minute, and can you simply wait less?

  ## What to watch
  First the operator loses sight of a primary that is well, for 15s. Later the
  primary's node really dies. Each outage has four parts:

  - detecting: the next health sample, a probe's timeout, and `failoverDelay`;
  - deciding: the old primary's Lease, a lock that it must keep renewing, runs
    out, and a successor is chosen;
  - promoting: the standby replays what it has, and begins to take writes;
  - rerouting: the Service moves, and the clients try again.

  `patient` waits 20s, so it sits out the first and is slow in the second.
  `eager` waits for nothing. It makes an outage out of the first, and gains less
  than 20s in the second, since it must still wait for the Lease.

  ## The fix
  No sensor can tell a dead primary from a silent one, except by waiting. The
  delay is a filter: set it above your usual blips, and below what an outage
  costs you.

  ## In the real world
  Patroni's lock lasts 30s. CloudNativePG's readiness probe takes three misses,
  10s apart, and its `failoverDelay` is then 0.

  ## Next
  `lagging-replica`: you have decided to promote a standby. Which?
duration: 5m

cluster:
  replicas: 3
  synchronous: 1   # so that no failover loses anything

controllers:
  - {name: eager, type: operator, failoverDelay: 0s}
  - {name: patient, type: operator, failoverDelay: 20s}

timeline:
  - at: 32s
    name: blip
    partition: {cut: primary, from: controller, for: 15s}
  - at: 2m2s
    name: failure
    failNode: {target: primary, for: 1m30s}

expect:
  eager: {failovers: 2, falseAlarms: 1, detecting: {atMost: 5s}, lostWrites: 0}
  # 3s to the next sample, 20s of delay, and 1s for the last probe to time out.
  patient:
    failovers: 1
    falseAlarms: 0
    detecting: {atLeast: 24s, atMost: 24.1s}
    deciding: {atMost: 2.2s}
    promoting: 100ms
    rerouting: {atLeast: 1s, atMost: 2s}
    lostWrites: 0

try:
  - set: clients.timeout=2m
    note: Clients that wait on a dead connection outlast any failover.

sliders:
  - label: Failover delay of patient
    vary: controllers.patient.failoverDelay=0s..1m:5s
  - label: Length of the blip
    vary: timeline.blip.partition.for=5s..1m:5s
  - label: Client timeout
    vary: clients.timeout=1s,2s,5s,10s,30s,1m,2m
