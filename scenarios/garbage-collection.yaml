title: Who cleans up after a cluster
chapter: Deleting
lesson: |
  ## The question
  A cluster gets three Pods, and at 30s it is deleted. None of these controllers
  has a line of code for that. What becomes of the Pods?

  ## What to watch
  - In `owned` each Pod refers to the cluster, by UID, as its owner. The garbage
    collector deletes them. The controller's last pass finds no cluster, and ends.
  - `labelled` finds its Pods by a label, which means nothing to the collector.
    They run on, and a new cluster of that name would take them for its own.
  - `not-found` has the references, but takes the missing cluster for an error. It
    is retried, ever more slowly, for as long as the process lives.

  ## The fix
  Set a controller reference on all that you create, and end a pass with success
  when its object is gone.

  ## In the real world
  An owner must be in the same namespace, or have none. What lives elsewhere, or
  outside Kubernetes, needs a finalizer. envtest runs no garbage collector, so a
  test there shows the orphans even when the references are right.

  ## Next
  `finalizer`: what the garbage collector cannot reach.
duration: 5m

cluster: {replicas: 0}

x-cached: &cached {type: cached, guard: expectations}
controllers:
  - {name: owned, <<: *cached}
  - {name: labelled, <<: *cached, ownerReferences: false}
  - {name: not-found, <<: *cached, onNotFound: error}

timeline:
  - {at: 5s, set: {replicas: 3}}
  - {at: 30s, name: delete, deleteCluster: background}

# From 5ms, doubling, the 16th failure is the first to wait over two minutes.
expect:
  owned: {replicas.final: 0, deletes: 0, errors: 0, violates: []}
  labelled: {replicas.final: 3, violates: [converges]}
  not-found: {replicas.final: 0, errors: {atLeast: 15}}

try:
  - set: timeline.delete.deleteCluster=orphan
    note: Whoever deletes can ask for the dependents to be kept.
  - set: timeline.delete.deleteCluster=foreground
    note: The cluster then stays, terminating, until its Pods have gone.

sliders:
  - label: Replicas
    vary: timeline.1.set.replicas=1..6
  - label: Pod stop time
    vary: plant.podStop=1s,5s,10s,20s,30s
