title: Events in the wrong order give the wrong replica count
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 replica to 5, and then down to 2. Each event arrives once, but
  in the opposite order. Does removing 3 Pods and then adding 4 give the same
  result?

  ## What to watch
  - `edge` receives "remove 3" while it has 1 Pod. It cannot go below zero, so two
    of the removals are lost, and for a moment the database has no Pods. Then it
    adds 4, and ends with 4.
  - `level` does not know that there were two edits. An event triggers a
    reconcile, which reads that the spec asks for 2 replicas, and scales to 2.

  ## The fix
  Read the current state instead of rebuilding it from a series of changes. Every
  system has limits, such as a minimum of zero Pods, and at a limit the order of
  the changes matters.

  ## In the real world
  A watch delivers the events of one object in order. They can be reordered
  afterwards: by a goroutine for each event, by a partitioned queue, or by a retry
  that runs after a newer event.

  ## Next
  `controller-crash`: the events are correct, but the controller is not running to
  receive them.
duration: 1m

cluster:
  replicas: 1

controllers:
  - edge
  - level

timeline:
  # The first edit's event is delayed until the second edit's event has been delivered.
  - at: 10s
    name: swap
    reorderEvents: {kind: PostgresCluster, count: 1}
  - at: 10s
    set: {replicas: 5}
  - at: 20s
    set: {replicas: 2}

expect:
  edge: {replicas.final: 4, replicas.trough: 0, violates: [converges]}
  level: {replicas.final: 2, replicas.trough: 1, violates: []}

try:
  - set: cluster.replicas=4
    note: If there are enough Pods to remove, the order does not matter.

sliders:
  - label: Replicas at the start
    vary: cluster.replicas=1..6
  - label: When the second edit is made
    vary: timeline.3.at=11s..50s:3s
