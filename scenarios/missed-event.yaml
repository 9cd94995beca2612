title: One lost event, wrong for ever
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 replica to 3, and the event that says so is lost. Does the
  controller ever find out?

  ## What to watch
  - `edge` is edge-triggered: it acts on what changed. It was never told, so it
    stays at 1.
  - `level-no-resync` is level-triggered: it acts on what is true. One pass, or
    reconcile, would put it right. But nothing wakes it, so it stays at 1 too.
  - `level` has a timer as well. It is late, and then it is right.
  - `cached` is level-triggered too, and is what controller-runtime gives you.
    It differs from `level` only in reading a cache.

  ## The fix
  It takes two things: decide from the current state, and have something other
  than events that makes you look. Events are then only a way to be quick.

  ## In the real world
  A Kubernetes watch does not lose events, but what you put behind it can: a
  full channel, a message bus, a predicate, a handler that fails. And the timer
  is yours to add: controller-runtime resyncs only every 10 hours. Modelled on
  github.com/zalando/postgres-operator/pull/941, where cleanup hung on an event.

  ## Next
  `duplicate-event`: an event can be lost. It can also come twice.
duration: 3m

cluster:
  replicas: 1

controllers:
  - edge
  - {name: level-no-resync, type: level, resync: off}
  - level    # resyncs every minute
  - cached   # level-triggered too, and what controller-runtime gives you

timeline:
  # Entries at one time apply in order, so the trap is set before the edit.
  - at: 10s
    name: lost
    dropEvents: {kind: PostgresCluster, count: 1}
  - at: 10s
    name: scale-up
    set: {replicas: 3}
    note: edge acts on events. The rest are level-triggered, as operators are.

expect:
  edge: {replicas.final: 1, replicas.settlingTime: never, missedEvents: 1}
  level-no-resync: {replicas.final: 1, replicas.settlingTime: never}
  level: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}
  cached: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}

try:
  - set: controllers.level.resync=15s
    note: A shorter resync bounds the damage.

sliders:
  - label: Resync of level
    vary: controllers.level.resync=5s,10s,15s,30s,1m,2m,off
  - label: Events dropped
    vary: timeline.lost.dropEvents.count=0..3
