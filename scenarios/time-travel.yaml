title: A restart into the past deletes the new cluster's volumes
chapter: Deleting
lesson: |
  ## The question
  A janitor holds a finalizer on a cluster, and deletes the cluster's claims
  when it is deleted. Someone deletes `db`, and creates it again. Much later
  the janitor restarts, onto an API server that is 90s behind. What does it
  find to do?

  ## What to watch
  Its new cache begins before the deletion, and replays it. At 1m40s both
  lanes see the old `db` terminating, and clean up once more.

  `by-name` deletes `data-db-0`, and that is the new cluster's claim by now.
  Nothing happens: `kubernetes.io/pvc-protection` holds a claim for as long as
  a Pod uses it. Then at 2m30s the Pods are restarted, as they are on any day.
  The volumes go, and the database comes back empty.

  ## The fix
  `by-uid` sends the UID that it read as a precondition, and the API server
  answers Conflict. A name can be used again; a UID never is. Caches may be
  as old as they like, so long as each write says what it was decided on.

  ## In the real world
  A control plane has several API servers, each with its own watch cache. Up
  to client-go 0.34 (Kubernetes 1.34), an informer's first list accepts any of
  them, however old. From 0.35 it asks for a streaming list, which is
  consistent. The restart in this lesson then needs a client that falls back
  to an ordinary list: the server has streaming lists off, the stream fails,
  or the client's `WatchListClient` feature is off. Modelled on
  github.com/pravega/zookeeper-operator/issues/312.

  ## Next
  `leaked-resource`: the cloud has no UIDs or conflicts to save you. What does
  it have?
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
    note: The same name, a new UID, and new volumes.
  - at: 1m30s
    name: restart
    crashController: {staleBy: 90s}
  - at: 2m30s
    name: maintenance
    deletePod: {target: random, count: 3}
    note: Routine maintenance restarts the Pods.

expect:
  by-name: {lostVolumes: 3, lostWrites: {atLeast: 9000}, violates: [no-lost-volume, no-lost-writes]}   # 100 a second, for over 90s
  by-uid: {lostVolumes: 0, lostWrites: 0, violates: []}

try:
  - set: timeline.restart.crashController.staleBy=60s
    note: A server that is behind, but not as far as the deletion.
  - set: timeline.maintenance.skip=true
    note: With no restart of the Pods, would anyone notice?

sliders:
  - label: Age of the caches at the restart
    vary: timeline.restart.crashController.staleBy=0s..90s:10s
  - label: Pods deleted in maintenance
    vary: timeline.maintenance.deletePod.count=0..3
