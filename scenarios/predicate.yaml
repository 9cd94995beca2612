title: A generation predicate can filter out needed events
chapter: Sharing an object
lesson: |
  ## The question
  A controller reports how many Pods are ready. Most of its reconciles find
  nothing to do, because they are triggered by a status write or by a Pod being
  scheduled. A generation predicate accepts only changes to a spec. Is it safe to
  use one here?

  ## What to watch
  Compare `reconciles`, and then `misreported`.

  - `generation` filters the events of every watched kind, and reconciles far less
    often. But when a Pod becomes ready, only its status changes, so the reported
    count stays wrong.
  - `sync-period` relies on the informers' resync. That resync replays the cache
    as updates with an unchanged generation, so the predicate filters them out
    too.
  - `resync` has its own timer, which bypasses the predicates. Its count is
    correct within a minute.
  - `cluster-only` filters the cluster's events, but not the Pods' events. Its
    count is always correct, and it skips only the reconciles that its status
    writes would trigger.

  ## The fix
  Choose a predicate for each watch separately, and never filter out the change
  that the controller is waiting for.

  ## In the real world
  `WithEventFilter` applies to every watch of a controller, and
  `builder.WithPredicates` applies to one watch. This lesson is based on
  ray-project/kuberay#872.

  ## Next
  `leader-election`: what changes when you run two copies of a controller?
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
    note: Without the predicate, the replayed events trigger reconciles that find nothing to do.

sliders:
  - label: Period of the resync lane
    vary: controllers.resync.resync=5s,10s,20s,30s,1m,2m,off
  - label: When the Pod is deleted
    vary: timeline.2.at=20s..2m:10s
