title: A stale cache makes a controller create Pods twice
chapter: Stale caches
lesson: |
  ## The question
  A level-triggered controller counts its Pods and creates the missing ones. But
  it counts them in a cache, and new Pods take 2.5s to appear there. What does the
  next reconcile do?

  ## What to watch
  `cached` reconciles every second. Three reconciles each see 1 Pod and create 2.
  Then the first new Pod reaches the cache, ahead of the others. That event
  triggers a reconcile, which sees 2 Pods and creates one more. The count peaks at
  8, and then the controller deletes 5. A real controller on a real API server,
  with the same lag, also peaks at 8.

  ## The fix
  Do not let a stale count cause another create. Read from the API server, wait
  until the cache shows your own writes, or give each Pod a fixed name so that the
  API server rejects duplicates.

  The other lanes show these fixes, and each has a cost:

  - `level` reads from the API server. Every reconcile adds to `apiReads`.
  - `expectations` waits for the events of its own writes. It tracks them in
    memory, so a crash loses them, and they expire: see `expectations-expire`.
  - `names` creates db-1 and db-2 by name, and the API server rejects the repeated
    creates. It makes more `apiWrites`, and cannot replace a Pod until its name is
    free.
  - `read-your-writes` blocks each read until the cache contains its own writes.
    Its worker does nothing else meanwhile, so it runs fewer `reconciles`.

  ## In the real world
  The bug needs neither a timer nor a long lag. Any event can trigger a reconcile
  just before the cache catches up. This lesson is based on
  github.com/ray-project/kuberay/issues/715.

  ## Next
  `expectations-expire`: how the ReplicaSet controller prevents this, and how a
  long lag defeats it.
duration: 15s

cluster:
  replicas: 1
api:
  watchDelay: {Pod: 2.5s}

# The lanes share these options. They write no status, because that write would trigger
# one more reconcile, and the numbers would not be comparable with the real
# controller's.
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
    note: New Pods reach the cache late. Each lane reconciles every second.

expect:
  cached: {replicas.peak: 8, creates: 7, doubleCreates: 5, replicas.final: 3}
  level: {replicas.peak: 3, doubleCreates: 0}
  expectations: {replicas.peak: 3, doubleCreates: 0}
  names: {replicas.peak: 3, doubleCreates: 0, apiWrites: 7}   # 2 succeed, and 5 are rejected
  read-your-writes: {replicas.peak: 3, doubleCreates: 0}

try:
  - set: api.watchDelay.Pod=4.5s
    note: Each extra second of lag adds one reconcile and two Pods.
  - set: controllers.cached.requeueAfter=off
    note: Is it safe without the requeue timer?

sliders:
  - label: Pod cache lag
    vary: api.watchDelay.Pod=0s..6s:250ms
  - label: Requeue interval of cached
    vary: controllers.cached.requeueAfter=250ms,500ms,1s,2s,3s,5s,off
  - label: Desired replicas
    vary: timeline.scale-up.set.replicas=2..6
