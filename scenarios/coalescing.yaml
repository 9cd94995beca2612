title: A work queue merges many edits into a few reconciles
chapter: Timing
lesson: |
  ## The question
  A client scales a cluster up and down ten times in one second, and only the last
  value matters. Each call to the busy API server takes 100ms. How much work do
  the ten edits cause?

  ## What to watch
  Compare `creates`, `deletes` and `replicas.settlingTime`.

  - `edge` applies every edit in turn, even when a later edit has already replaced
    it.
  - `level` queues keys instead of events. All the edits that arrive during one
    reconcile cause only one more reconcile, which reads the latest spec.
  - `coalesce` deliberately waits 2s after the first edit. It does the least work,
    but finishes later than `level`.

  ## The fix
  Queue the object's key, and read its current state in the reconcile. A burst of
  edits then costs only as many reconciles as fit in the burst. Add a delay if a
  reconcile is expensive or its actions are disruptive.

  ## In the real world
  The dirty set in client-go's work queue does this merging. It does not limit the
  rate of events. It only avoids holding the same key twice.

  ## Next
  `backoff`: the same queue decides when a failed reconcile is retried.
duration: 8s

cluster:
  replicas: 2
api:
  latency: 100ms
plant:
  podStart: 1s

controllers:
  - edge
  - level
  - {name: coalesce, type: level, coalesce: 2s}

timeline:
  # Two repeating entries make the burst: 5, 3, 5, 3 and so on, 100ms apart.
  - {at: 1s, every: 200ms, until: 1.8s, name: up, set: {replicas: 5}}
  - {at: 1.1s, every: 200ms, until: 1.9s, name: down, set: {replicas: 3}}

objectives:
  creates: {atMost: 3}

expect:
  # It adds 3 Pods, and then removes 2 five times and adds them back four times.
  edge: {replicas.final: 3, creates: 11, deletes: 10}
  level: {replicas.final: 3, creates: {atMost: 5}, replicas.settlingTime: {atMost: 2s}}
  coalesce: {replicas.final: 3, creates: 1, deletes: 0, replicas.settlingTime: {atLeast: 2s}}

try:
  - set: api.latency=5ms
    note: If each reconcile ends before the next edit, the queue has nothing to merge.

figure:
  kind: compare
  metrics: [reconciles, creates, deletes]
  highlight: [coalesce, level, edge]

sliders:
  - label: API latency
    vary: api.latency=5ms,10ms,25ms,50ms,100ms,200ms,400ms
  - label: Coalescing window
    vary: controllers.coalesce.coalesce=0s..4s:250ms
