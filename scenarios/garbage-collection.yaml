title: Owner references let Kubernetes delete a cluster's Pods
chapter: Deleting
lesson: |
  ## The question
  A controller creates three Pods for a cluster, and then the cluster is deleted.
  The controller has no cleanup code. What happens to the Pods?

  ## What to watch
  The cluster is deleted at 30s.

  - In `owned`, each Pod has an owner reference with the cluster's UID, so the
    garbage collector deletes the Pods. The controller's last reconcile finds no
    cluster, and returns.
  - `labelled` finds its Pods by a label, which the garbage collector ignores. The
    Pods keep running, and a new cluster with the same name would treat them as
    its own.
  - `not-found` sets owner references, but returns an error when the cluster is
    missing. That reconcile is retried, with a growing backoff, for as long as the
    process runs.

  ## The fix
  Set a controller owner reference on every object that you create. When the
  object that you reconcile no longer exists, return success instead of an error.

  ## In the real world
  An owner must be in the same namespace, or be cluster-scoped. Resources in other
  namespaces, or outside Kubernetes, need a finalizer. envtest runs no garbage
  collector, so dependents remain in a test even when their references are
  correct.

  ## Next
  `finalizer`: how to clean up resources that the garbage collector cannot delete.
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

# The backoff doubles from 5ms, so the 16th failure is the first to wait over two
# minutes.
expect:
  owned: {replicas.final: 0, deletes: 0, errors: 0, violates: []}
  labelled: {replicas.final: 3, violates: [converges]}
  not-found: {replicas.final: 0, errors: {atLeast: 15}}

try:
  - set: timeline.delete.deleteCluster=orphan
    note: A delete request can ask Kubernetes to keep the dependents.
  - set: timeline.delete.deleteCluster=foreground
    note: With foreground deletion, the cluster stays terminating until its Pods are gone.

sliders:
  - label: Replicas
    vary: timeline.1.set.replicas=1..6
  - label: Pod stop time
    vary: plant.podStop=1s,5s,10s,20s,30s
