title: Ten edits need not be ten jobs
chapter: Timing
lesson: |
  ## The question
  Something edits the spec ten times in a second, up and down, and only the last
  value matters. Each call to a busy API server takes 100ms. How much work does
  the burst cause?

  ## What to watch
  Compare `creates`, `deletes` and `replicas.settlingTime`.

  - `edge` works through every edit in turn, long after it has been overruled.
  - `level` has a queue of keys, not of events. The edits that come during one
    pass merge into one more pass, which reads only the latest.
  - `coalesce` waits 2s after the first edit, on purpose. It does the least
    work, and is later than `level`.

  ## The fix
  Queue the key and read the state, and a burst costs only as many passes as fit
  in it. Add a delay where a pass is dear, or the actions are disruptive.

  ## In the real world
  The merging is the dirty set of client-go's work queue. It does not throttle
  events; it only declines to hold one key twice.

  ## Next
  `backoff`: the same queue decides when a pass that failed is tried again.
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
  # Two entries that repeat make the burst: 5, 3, 5, 3 and so on, 100ms apart.
  - {at: 1s, every: 200ms, until: 1.8s, name: up, set: {replicas: 5}}
  - {at: 1.1s, every: 200ms, until: 1.9s, name: down, set: {replicas: 3}}

objectives:
  creates: {atMost: 3}

expect:
  # It adds 3, and then takes away 2 five times and puts them back four times.
  edge: {replicas.final: 3, creates: 11, deletes: 10}
  level: {replicas.final: 3, creates: {atMost: 5}, replicas.settlingTime: {atMost: 2s}}
  coalesce: {replicas.final: 3, creates: 1, deletes: 0, replicas.settlingTime: {atLeast: 2s}}

try:
  - set: api.latency=5ms
    note: If each pass ends before the next edit, the queue has nothing to merge.

sliders:
  - label: API latency
    vary: api.latency=5ms,10ms,25ms,50ms,100ms,200ms,400ms
  - label: Coalescing window
    vary: controllers.coalesce.coalesce=0s..4s:250ms
