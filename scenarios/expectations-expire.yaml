title: Expectations fail when the cache lags past their timeout
chapter: Stale caches
lesson: |
  ## The question
  Expectations stop a controller from acting until it has seen the events of its
  own writes. They expire after 5 minutes, in case those events never arrive. What
  happens if the cache is more than 5 minutes behind?

  ## What to watch
  The Pod watch stalls for 8 minutes, just as you scale from 1 replica to 3.

  - `expectations` creates 2 Pods, and then waits through five resyncs. At the
    sixth, its expectations have expired. It trusts the stale cache, and creates 2
    more Pods.
  - `names` repeats its creates at every resync, and the API server rejects each
    one.

  ## The fix
  Give the Pods fixed names, so that the API server, which is never stale, rejects
  duplicates. Or wait, with no timeout, until the cache has caught up with your
  last write.

  Expectations that never expire are not a solution. If a Pod is created and
  deleted during a gap in the watch, its event never arrives, and the controller
  never acts again.

  ## In the real world
  The ReplicaSet and DaemonSet controllers use expectations, and in a large
  cluster their informers have fallen this far behind. This lesson is based on
  github.com/kubernetes/kubernetes/issues/129795.

  ## Next
  `coalescing`: how the work queue between events and reconciles saves work.
duration: 12m

cluster:
  replicas: 1

controllers:
  - {name: expectations, type: cached, guard: expectations, ttl: 5m}
  - {name: names, type: cached, guard: names}

timeline:
  - at: 30s
    name: stall
    stallWatch: {kind: Pod, for: 8m}
  - at: 30s
    set: {replicas: 3}

expect:
  expectations: {replicas.peak: 5, doubleCreates: 2, replicas.final: 3}
  names: {replicas.peak: 3, doubleCreates: 0, violates: []}

try:
  - set: timeline.stall.stallWatch.for=4m
    note: A stall that is shorter than the timeout creates no extra Pods.

sliders:
  - label: How long the watch stalls
    vary: timeline.stall.stallWatch.for=1m..10m:30s
  - label: Expectations timeout
    vary: controllers.expectations.ttl=1m..10m:1m
