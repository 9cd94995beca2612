title: A duplicate event can create too many Pods
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 replica to 3, and the event is delivered twice. How many Pods
  do you get?

  ## What to watch
  - `edge` treats the event as "add 2 Pods", and does that both times. It peaks at
    5 Pods, which overshoots a step of 2 by 2, or 100%. It never counts the Pods,
    so it cannot see the extra ones.
  - `level` treats the event as "check this cluster". Both copies add the same
    key, the name of the cluster, to its work queue. Even a second reconcile would
    find nothing to do.

  ## The fix
  Make the action idempotent: "make sure that there are 3 Pods" instead of "add 2
  Pods". Then it does not matter how often the action runs.

  ## In the real world
  Any system that retries can deliver a message more than once: webhooks, message
  queues, or a client whose acknowledgement was lost. An informer, which turns a
  watch into events and a cache, also delivers objects again at each resync and
  relist.

  ## Next
  `out-of-order`: each event arrives exactly once, but in the wrong order.
duration: 1m

cluster:
  replicas: 1

controllers:
  - edge
  - level

timeline:
  - at: 10s
    name: repeat
    duplicateEvents: {kind: PostgresCluster, count: 1}
  - at: 10s
    set: {replicas: 3}

expect:
  edge:
    replicas.peak: 5
    replicas.overshoot: 100   # percent of the step from 1 to 3
    violates: [converges, no-double-create]
  level: {replicas.peak: 3, replicas.overshoot: 0, violates: []}

try:
  - set: timeline.repeat.skip=true
    note: If each event is delivered exactly once, edge is correct.

sliders:
  - label: Desired replicas
    vary: timeline.2.set.replicas=2..8
  - label: Events duplicated
    vary: timeline.repeat.duplicateEvents.count=0..3
