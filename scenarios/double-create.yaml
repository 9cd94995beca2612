title: A stale cache makes the same Pods again
chapter: Stale caches
lesson: |
  ## The question
  A level-triggered controller counts its Pods and creates the missing ones.
  But it counts in a cache, and its own creates take 2.5s to get there. What
  does the next pass see?

  ## What to watch
  `cached` looks again each second. Three passes see 1 Pod and create 2 each.
  Then the first new Pod reaches the cache, alone; that wakes a pass that sees
  2 and creates one more. It peaks at 8, and then deletes 5. A real controller
  on a real API server, with the same lag, also peaks at 8.

  ## The fix
  Any of the other lanes. Each has its price:

  - `level` reads live. Every pass costs `apiReads`.
  - `expectations` waits for the events of its own writes. That is memory, which
    a crash loses, and it expires: see `expectations-expire`.
  - `names` asks for db-1 and db-2, and the API server refuses the repeats. It
    pays in `apiWrites`, and cannot replace a Pod until its name is free.
  - `read-your-writes` blocks each read until the cache holds its own writes.
    Its worker does nothing else meanwhile, so it runs fewer `reconciles`.

  ## In the real world
  No timer or great lag is needed: any event can start a pass in the moment
  before the cache catches up. Modelled on
  github.com/ray-project/kuberay/issues/715.

  ## Next
  `expectations-expire`: the ReplicaSet controller's own guard, and the lag that
  beats it.
duration: 15s

cluster:
  replicas: 1
api:
  watchDelay: {Pod: 2.5s}

# The lanes share these options. They write no status, since that write would
# wake one more pass, and the numbers could not be set beside the real ones.
x-loop: &loop {requeueAfter: 1s, writeStatus: false}

controllers:
  - {type: cached, <<: *loop}
  - {type: level, <<: *loop}
  - {name: expectations, type: cached, guard: expectations, <<: *loop}
  - {name: names, type: cached, guard: names, <<: *loop}
  - {name: read-your-writes, type: cached, guard: read-your-writes, <<: *loop}

timeline:
  - at: 2.5s
    name: scale-up
    set: {replicas: 3}
    note: New Pods take 2.5s to reach the cache, and each lane looks every second.

expect:
  cached: {replicas.peak: 8, creates: 7, doubleCreates: 5, replicas.final: 3}
  level: {replicas.peak: 3, doubleCreates: 0}
  expectations: {replicas.peak: 3, doubleCreates: 0}
  names: {replicas.peak: 3, doubleCreates: 0, apiWrites: 7}   # 2, and 5 refused
  read-your-writes: {replicas.peak: 3, doubleCreates: 0}

try:
  - set: api.watchDelay.Pod=4.5s
    note: Each second of lag is one more pass, and two more Pods.
  - set: controllers.cached.requeueAfter=off
    note: With no timer at all, is it safe?

sliders:
  - label: Pod cache lag
    vary: api.watchDelay.Pod=0s..6s:250ms
  - label: Requeue of cached
    vary: controllers.cached.requeueAfter=250ms,500ms,1s,2s,3s,5s,off
  - label: Replicas asked for
    vary: timeline.scale-up.set.replicas=2..6
