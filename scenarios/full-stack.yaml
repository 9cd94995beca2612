title: One spec, a dozen objects, and a bad day
chapter: Writing an operator
lesson: |
  ## The question
  What does it all look like together? One edit asks for a database, from
  nothing. Then most of what the earlier lessons showed happens to it.

  ## What to watch
  Step through the first minute. `operator` writes a ConfigMap, two Services, a
  Lease, a connection pooler, two certificates, a backup schedule, three claims
  and three Pods. Other loops provision, schedule, attach, mount and start, and
  none calls another. The first instance makes a database, and the others copy
  it.

  Then come an import with a lost event, a hand-edited file, a dead node with a
  crash in the middle of the failover, a partition, and an upgrade.

  `watchdog` gets the same day. It knows of no pooler, so two clients in three
  are refused from the start; and it never tells an old primary that it has been
  replaced.

  ## The fix
  There is no part for bad days. The same steps run on the same snapshot,
  whatever happened, and each closes the gap that it finds.

  ## In the real world
  The certificates and the backup schedule are plain objects here. In a real
  cluster each is the spec of one more controller: the output of one loop is the
  setpoint of the next.

  ## Next
  `thermostat`: from whether to act, to how much.
duration: 1h
signal: healthy

cluster:
  replicas: 0
  storage: 10Gi
clients:
  connections: 300

controllers:
  - watchdog
  - operator

timeline:
  - at: 10s
    set: {replicas: 3, synchronous: 1, pooler: 40, certificates: true, backup: daily}
  - at: 5m
    dropEvents: {kind: DiskUsage, for: 20m}
  - at: 5m
    bulkImport: {size: 9Gi, rate: 10MB/s}
  - at: 12m30s
    editConfig: {target: replica, parameters: {work_mem: 1GB}}
  - at: 25m
    name: node
    failNode: {target: primary, for: 4m}
  - when: {command: promote}
    crashController: {for: 10s}
  - at: 35m
    partition: {cut: primary, from: [replicas, controller, api], for: 3m}
  - at: 45m
    set: {version: 18}

expect:
  watchdog: {primaries.peak: {atLeast: 2}, downtime: {atLeast: 30m}}
  operator: {healthy.final: 3, primaries.peak: 1, lostWrites: 0, resizes: 3, failovers: 2, downtime: {atMost: 5m}, violates: []}

try:
  - set: controllers.operator.fencing=false
    note: Take one safeguard away.

sliders:
  - label: How long the node is dead
    vary: timeline.node.failNode.for=30s,1m,2m,4m,8m
  - label: Failover delay of operator
    vary: controllers.operator.failoverDelay=0s..1m:10s
