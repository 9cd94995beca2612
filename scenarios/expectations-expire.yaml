title: A guard with a timeout is a bet on the lag
chapter: Stale caches
lesson: |
  ## The question
  Expectations stop a controller from acting until it has seen its own writes.
  In case those events never come, they expire after 5 minutes. What if the
  cache is further behind than that?

  ## What to watch
  The Pod watch stalls for 8 minutes, just as you scale from 1 to 3.

  - `expectations` creates 2 Pods, and holds back through five resyncs. At the
    sixth its expectations have expired. It believes the cache, and creates 2
    more.
  - `names` repeats its creates at every resync, and each is refused.

  ## The fix
  Let the API server, which is never stale, be the judge: use fixed names. Or
  wait for the cache to reach your last write, with no timeout. Expectations
  that never expire are no cure: if a Pod comes and goes within a gap in the
  watch, its event never arrives, and the controller never acts again.

  ## In the real world
  The ReplicaSet and DaemonSet controllers use such expectations, and in a large
  cluster their informers have fallen that far behind. Modelled on
  github.com/kubernetes/kubernetes/issues/129795.

  ## Next
  `coalescing`: the queue between the events and the passes, and what it saves.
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
    note: A stall shorter than the expiry does no harm.

sliders:
  - label: How long the watch stalls
    vary: timeline.stall.stallWatch.for=1m..10m:30s
  - label: Expectations timeout
    vary: controllers.expectations.ttl=1m..10m:1m
