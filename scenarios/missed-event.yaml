title: Without a resync, a lost event is never corrected
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 replica to 3, and the event for that change is lost. Does the
  controller ever create the missing Pods?

  ## What to watch
  - `edge` is edge-triggered: it acts on each change. It never receives this
    change, so it stays at 1.
  - `level-no-resync` is level-triggered: it acts on the current state. One run of
    its logic, called a reconcile, would fix the count. But nothing triggers a
    reconcile, so it also stays at 1.
  - `level` also reconciles on a timer, called a resync. It reaches 3 replicas
    after a delay.
  - `cached` is level-triggered too, and is what controller-runtime gives you. Its
    only difference from `level` is that it reads from a cache.

  ## The fix
  Decide from the current state, and also reconcile on a timer (a resync). Events
  reduce latency; the resync guarantees correctness.

  ## In the real world
  A Kubernetes watch does not lose events, but the code behind it can: a full
  channel, a message bus, a predicate, or a handler that fails. You must add the
  timer yourself, because controller-runtime resyncs only every 10 hours. This
  lesson is based on github.com/zalando/postgres-operator/pull/941, where cleanup
  depended on an event.

  ## Next
  `duplicate-event`: an event can also be delivered twice.
duration: 3m

cluster:
  replicas: 1

controllers:
  - edge
  - {name: level-no-resync, type: level, resync: off}
  - level    # resyncs every minute
  - cached   # level-triggered too, and what controller-runtime gives you

timeline:
  # Entries with the same time apply in order, so the fault is active before the edit.
  - at: 10s
    name: lost
    dropEvents: {kind: PostgresCluster, count: 1}
  - at: 10s
    name: scale-up
    set: {replicas: 3}
    note: edge acts on events. The others are level-triggered, like real operators.

expect:
  edge: {replicas.final: 1, replicas.settlingTime: never, missedEvents: 1}
  level-no-resync: {replicas.final: 1, replicas.settlingTime: never}
  level: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}
  cached: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}

try:
  - set: controllers.level.resync=15s
    note: A shorter resync period corrects the count sooner.

sliders:
  - label: Resync period of level
    vary: controllers.level.resync=5s,10s,15s,30s,1m,2m,off
  - label: Events dropped
    vary: timeline.lost.dropEvents.count=0..3
