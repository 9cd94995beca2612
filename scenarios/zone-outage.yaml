title: Three instances in one zone fail together
chapter: Backups, drains and regions
lesson: |
  ## The question
  The database has three instances, each on its own node, and there are nodes in
  three zones. One zone loses power for 15 minutes. Is the database still up?

  ## What to watch
  A Pod's anti-affinity keeps it off the nodes of the other instances, but says
  nothing about zones.

  - In `one-zone`, the scheduler has put all three instances in zone-1. No standby
    is left to promote. About six minutes later the Pods are evicted and created
    again, but they stay Pending: each volume can be attached only in the zone
    where it was created. Six healthy nodes are idle until zone-1 is back.
  - `spread` has one instance in each zone. Losing the zone is then the same as
    losing the primary's node, and takes one failover. db-0 also stays Pending,
    but the other two can commit without it.

  ## The fix
  Spread the instances across zones when you create the cluster. Its volumes keep
  each instance in its first zone, so a constraint that you add later moves nothing.

  ## In the real world
  Use a topology spread constraint, or anti-affinity, on the label
  topology.kubernetes.io/zone. Set the storage class to WaitForFirstConsumer, so that
  each volume is created in its Pod's zone. Two zones are not enough for three
  synchronous instances: one zone has two of them, and the third cannot commit alone.

  ## Next
  `region-failover`: what if the whole region goes?
duration: 20m

cluster:
  replicas: 3
  synchronous: 1
plant:
  nodes: 9
  zones: 3

controllers:
  - {name: one-zone, type: operator, override: {cluster: {spread: none}}}
  - {name: spread, type: operator, override: {cluster: {spread: required}}}

timeline:
  - at: 1m
    name: outage
    failZone: {target: zone-1, for: 15m}

objectives:
  downtime: {atMost: 1m}

expect:
  # The zone's 15m, and then the time to attach a volume and start Postgres.
  one-zone: {downtime: {atLeast: 15m, atMost: 16m}, healthy.trough: 0, lostWrites: 0}
  spread: {downtime: {atMost: 30s}, failovers: 1, lostWrites: 0, violates: []}

try:
  - set: plant.volumeScope=region
    note: Volumes that can move let one-zone recover early, but only after the eviction and a forced detach.
  - set: plant.zones=2
    note: With two zones, one of them can hold two instances.

sliders:
  - label: Length of the outage
    vary: timeline.outage.failZone.for=1m..15m:1m
  - label: Zones
    vary: plant.zones=1..3
