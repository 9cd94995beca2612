title: A drain needs both a budget and a switchover
chapter: Backups, drains and regions
lesson: |
  ## The question
  An administrator drains the primary's node, to upgrade it. Nothing has failed,
  and there are two healthy standbys. How long should the database be down?

  ## What to watch
  A drain cordons the node, so that it gets no new Pods, and then evicts each Pod.
  A PodDisruptionBudget can refuse an eviction. The drain then retries every 5s.

  - `no-budget` has nothing that refuses. The primary is evicted at once, and the
    operator handles that as a failure: it waits for `failoverDelay`, and then
    promotes a standby.
  - `budget-only` has a budget that needs one healthy primary. There is only ever
    one, so every eviction is refused. The database is fine, but the drain never
    finishes, and the upgrade of the other nodes waits behind it.
  - `switchover` has the same budget, and also watches the nodes. When the
    primary's node is cordoned, it shuts the primary down cleanly and promotes a
    standby. db-0 is then a standby, so the drain's next retry evicts it.

  ## The fix
  Use both. The budget makes the drain wait, and the switchover ends the wait.
  Whoever creates a budget must also provide what lets it allow an eviction.

  ## In the real world
  CloudNativePG keeps one budget for the primary and another for the standbys. A
  cluster of one instance has no standby to switch over to, so such a budget blocks
  its node for ever. This lesson is based on
  github.com/cloudnative-pg/cloudnative-pg/issues/11202.

  ## Next
  `probe-loop`: a health check that keeps a database from recovering.
duration: 5m

cluster:
  replicas: 3
  synchronous: 1
plant:
  nodes: 4
  maintenance: {}

controllers:
  - {name: no-budget, type: operator, budgets: false, failoverDelay: 10s}
  - {name: budget-only, type: operator, switchover: false}
  - {name: switchover, type: operator}

timeline:
  - at: 30s
    name: drain
    drainNode: {target: primary, for: 2m}

objectives:
  downtime: {atMost: 5s}

expect:
  # The Pod stops in 1s. The outage is failoverDelay, and then the rerouting.
  no-budget: {drainTime: 1s, failovers: 1, downtime: {atLeast: 11s, atMost: 14s}, lostWrites: 0}
  budget-only: {drainTime: never, evictions: 0, downtime: 0s, violates: [converges]}
  # The first retry comes after 5s, and the Pod stops in 1s.
  switchover: {drainTime: 6s, switchovers: 1, failovers: 0, downtime: {atMost: 3s}, lostWrites: 0, violates: []}

try:
  - set: [timeline.drain.drainNode.target=all, duration=15m]
    note: Upgrade every node in turn. The primary is moved three times, and the downtime adds up.
  - set: plant.volumeScope=node
    note: With local volumes, the evicted Pod stays Pending until its node is uncordoned.

sliders:
  - label: Failover delay of no-budget
    vary: controllers.no-budget.failoverDelay=0s..30s:5s
  - label: Nodes
    vary: plant.nodes=3..5
