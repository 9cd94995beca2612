title: What a generation filter saves, and what it swallows
chapter: Sharing an object
lesson: |
  ## The question
  A controller reports how many Pods are ready. Most of its passes find nothing to
  do: they are woken by a status write, or a Pod being scheduled. A generation
  predicate lets through only changes of a spec. What does that save?

  ## What to watch
  Compare `reconciles`, and then `misreported`.

  - `generation` filters every watched kind, and makes far fewer passes. But a Pod
    that becomes ready changes only its status, so the report stays wrong.
  - `sync-period` hopes that the informers' resync will catch up. That replays
    the cache as updates with no change of generation, so they are refused too.
  - `resync` has a timer of its own, which no predicate sees. It is right within
    a minute.
  - `cluster-only` filters the cluster's events and not the Pods'. It is always
    right, and is spared only the writes of the status.

  ## The fix
  Choose a predicate for each watch, and never filter out the change that you are
  waiting for.

  ## In the real world
  `WithEventFilter` applies to every watch of a controller, and
  `builder.WithPredicates` to one. The lesson is modelled on ray-project/kuberay#872.

  ## Next
  `leader-election`: from one copy of a controller to two.
duration: 3m
signal: reported

cluster: {replicas: 2}

controllers:
  - {name: none, type: reporter}
  - {name: generation, type: reporter, predicate: generation}
  - {name: sync-period, type: reporter, predicate: generation, syncPeriod: 30s}
  - {name: resync, type: reporter, predicate: generation, resync: 1m}
  - {name: cluster-only, type: reporter, predicate: {PostgresCluster: generation}}

timeline:
  - {at: 10s, set: {replicas: 5}}
  - {at: 70s, deletePod: replica}

objectives:
  misreported: {atMost: 1s}

expect:
  none: {reported.final: 5, misreported: {atMost: 100ms}}
  generation: {reported.final: 4, violates: [converges]}
  sync-period: {reported.final: 4, violates: [converges]}
  resync: {reported.final: 5, misreported: {atLeast: 85s, atMost: 90s}}  # from 15s to 1m, and from 75s to 2m
  cluster-only: {reported.final: 5, misreported: {atMost: 100ms}}

try:
  - set: controllers.sync-period.predicate=none
    note: With no filter the replay gets through, as passes that find nothing to do.

sliders:
  - label: Resync of resync
    vary: controllers.resync.resync=5s,10s,20s,30s,1m,2m,off
  - label: When the Pod is deleted
    vary: timeline.2.at=20s..2m:10s
