title: A complete operator handles a series of failures
chapter: Writing an operator
lesson: |
  ## The question
  One spec change creates a whole database cluster, with about a dozen objects.
  Then come a lost event, a manual edit, a node failure, a network partition and
  an upgrade. Can one operator handle them all?

  ## What to watch
  Step through the first minute. `operator` creates a ConfigMap, two Services, a
  Lease, a connection pooler, two certificates, a backup schedule, three claims
  and three Pods. Other control loops provision, schedule, attach, mount and start
  them, and no loop calls another. The first instance initializes a database, and
  the others copy it.

  The failures follow: an import with a lost event, a file edited by hand, a node
  failure with a controller crash during the failover, a partition, and an
  upgrade.

  `watchdog` gets the same failures. It does not create a pooler, so two thirds of
  the clients are refused from the start. It also never tells an old primary that
  it has been replaced.

  ## The fix
  Use the same reconcile for normal operation and for failures. Whatever happened,
  the same steps run on one snapshot of the state, and each step corrects the
  difference that it finds.

  ## In the real world
  Here the certificates and the backup schedule are plain objects. In a real
  cluster, each is the spec for another controller: the output of one loop is the
  setpoint of the next.

  ## Next
  `thermostat`: so far a controller has decided whether to act. Next it decides
  how much.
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
    note: Turn off one safeguard, fencing.

figure:
  highlight: [operator, watchdog]

sliders:
  - label: How long the node is down
    vary: timeline.node.failNode.for=30s,1m,2m,4m,8m
  - label: Failover delay of operator
    vary: controllers.operator.failoverDelay=0s..1m:10s
