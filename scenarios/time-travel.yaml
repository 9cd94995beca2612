title: A stale API server leads to deleting the wrong volumes
chapter: Deleting
lesson: |
  ## The question
  A cleanup controller uses a finalizer to delete a cluster's volume claims when
  the cluster is deleted. Someone deletes a cluster, and creates a new one with
  the same name. Later the controller restarts, and connects to an API server that
  is 90s behind. What does it delete?

  ## What to watch
  The controller's new cache starts from before the deletion of `db`, and replays
  it. At 1m40s, both lanes see the old `db` terminating, and run the cleanup
  again.

  `by-name` deletes `data-db-0`, which is now the new cluster's claim. At first
  nothing happens, because `kubernetes.io/pvc-protection` keeps a claim for as
  long as a Pod uses it. Then, at 2m30s, routine maintenance restarts the Pods.
  The volumes are deleted, and the database restarts with no data.

  `by-uid` sends the UID that it read as a precondition, and the API server
  rejects the delete with a Conflict.

  ## The fix
  When you delete an object, send its UID as a precondition. A name can be reused,
  but a UID cannot. A stale cache is safe if every write tells the API server
  which object or version it was based on.

  ## In the real world
  A control plane has several API servers, each with its own watch cache. Up to
  client-go 0.34 (Kubernetes 1.34), an informer's first list accepts data from any
  of them, however old it is. From 0.35, the informer requests a streaming list,
  which is consistent. The failure in this lesson then requires a client that
  falls back to an ordinary list. That happens if the server has streaming lists
  turned off, if the stream fails, or if the client's `WatchListClient` feature is
  off. This lesson is based on github.com/pravega/zookeeper-operator/issues/312.

  ## Next
  `leaked-resource`: a cloud API has no UID preconditions or Conflicts. How do you
  make its calls safe?
duration: 5m

cluster:
  replicas: 3
  storage: 10Gi

controllers:
  - {name: by-name, type: janitor, deleteBy: name}
  - {name: by-uid, type: janitor, deleteBy: uid}
alongside: [operator]

timeline:
  - at: 10s
    deleteCluster: {}
  - at: 20s
    createCluster: {}
    note: The new cluster has the same name, a new UID, and new volumes.
  - at: 1m30s
    name: restart
    crashController: {staleBy: 90s}
  - at: 2m30s
    name: maintenance
    deletePod: {target: random, count: 3}
    note: Routine maintenance restarts the Pods.

expect:
  by-name: {lostVolumes: 3, lostWrites: {atLeast: 9000}, violates: [no-lost-volume, no-lost-writes]}   # 100 per second, for over 90s
  by-uid: {lostVolumes: 0, lostWrites: 0, violates: []}

try:
  - set: timeline.restart.crashController.staleBy=60s
    note: Use an API server that is behind, but has already seen the deletion.
  - set: timeline.maintenance.skip=true
    note: If the Pods are not restarted, would anyone notice the deleted claims?

sliders:
  - label: Age of the caches at the restart
    vary: timeline.restart.crashController.staleBy=0s..90s:10s
  - label: Pods deleted in maintenance
    vary: timeline.maintenance.deletePod.count=0..3
