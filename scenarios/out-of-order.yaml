title: The right edits in the wrong order
chapter: Edges and levels
lesson: |
  ## The question
  You scale from 1 to 5, and then back to 2. Both events arrive, once each, but
  swapped. Adding 4 and removing 3 should come to the same either way. Does it?

  ## What to watch
  - `edge` is told "remove 3" while it has 1. It cannot go below zero, so two
    of those removals are lost, and for a moment so is the database. Then it
    adds 4, and ends with 4.
  - `level` never learns that there were two edits. It is woken, reads 2, and
    makes it so.

  ## The fix
  Do not rebuild the state from its changes when you can read it. Whatever you
  act on has limits, such as no fewer than zero Pods, and at a limit the order
  matters.

  ## In the real world
  A watch keeps one object's events in order. They get swapped afterwards: by a
  goroutine for each event, a partitioned queue, or a retry that is overtaken.

  ## Next
  `controller-crash`: the events are perfect, and no one is there to hear them.
duration: 1m

cluster:
  replicas: 1

controllers:
  - edge
  - level

timeline:
  # The first edit's event is held until the second's has been handed over.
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
    note: With enough Pods to remove, the order stops mattering.

sliders:
  - label: Replicas at the start
    vary: cluster.replicas=1..6
  - label: When the second edit comes
    vary: timeline.3.at=11s..50s:3s
