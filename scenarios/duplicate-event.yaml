title: Told twice, it acts twice
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 replica to 3, and the event is delivered twice. How many
  Pods do you get?

  ## What to watch
  - `edge` reads the event as "add 2", and does so each time. It peaks at 5: a
    step of 2 overshot by 2, or 100%. It has no way to see the surplus.
  - `level` reads the event as "have a look". Both copies queue the same key,
    the name of the cluster, and a second look would find nothing to do in any
    case.

  ## The fix
  Make the action idempotent: "there should be 3", never "add 2". Then it does
  not matter how often it runs.

  ## In the real world
  Whatever retries delivers at least once: webhooks, message queues, a client
  whose acknowledgement was lost. An informer, which turns a watch into events
  and a cache, also hands over objects again at each resync and relist.

  ## Next
  `out-of-order`: each event arrives exactly once, and that is still not enough.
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
    note: With perfect delivery, edge is perfect.

sliders:
  - label: Replicas asked for
    vary: timeline.2.set.replicas=2..8
  - label: Events duplicated
    vary: timeline.repeat.duplicateEvents.count=0..3
