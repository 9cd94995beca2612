title: Why does a failover take half a minute?
chapter: Failing over
lesson: |
  ## The question
  Promoting a standby to primary takes a tenth of a second. Why does a whole
  failover take half a minute, and is it safe to start it sooner?

  ## What to watch
  First, the operator cannot reach a healthy primary for 15s. Later, the primary's
  node really fails. Each outage has four phases:

  - Detecting takes the time until the next health check, a probe's timeout, and
    `failoverDelay`.
  - Deciding waits for the old primary's Lease (a lock that it must keep renewing)
    to expire, and chooses a new primary.
  - Promoting lets the standby replay the WAL that it has, and start accepting
    writes.
  - Rerouting updates the Service, and the clients reconnect.

  `patient` waits 20s, so it ignores the short network problem, but is slow in the
  real failure. `eager` does not wait. It turns the network problem into an
  outage. In the real failure it saves less than 20s, because it must still wait
  for the Lease.

  ## The fix
  Set the failover delay longer than your usual network interruptions, and shorter
  than the outage that you can afford. Waiting is the only way to tell a failed
  primary from one that is briefly unreachable.

  ## In the real world
  Patroni's lock lasts 30s. CloudNativePG's readiness probe must fail three times,
  10s apart, and its `failoverDelay` after that is 0.

  ## Next
  `lagging-replica`: you have decided to fail over. Which standby should you
  promote?
duration: 5m

cluster:
  replicas: 3
  synchronous: 1   # so that a failover loses no commits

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
    note: Clients that wait on a dead connection stay down long after the failover.

figure:
  kind: timeline
  lanes: patient
  from: 1m55s
  to: 2m45s

sliders:
  - label: Failover delay of patient
    vary: controllers.patient.failoverDelay=0s..1m:5s
  - label: Length of the network problem
    vary: timeline.blip.partition.for=5s..1m:5s
  - label: Client timeout
    vary: clients.timeout=1s,2s,5s,10s,30s,1m,2m
