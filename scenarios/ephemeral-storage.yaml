title: A replaced Pod loses its data unless it has a volume
chapter: Running Postgres by hand
lesson: |
  ## The question
  Someone deletes the Pod of a database that has one instance. The operator
  creates a new Pod, which is Ready in seconds. Is the data still there?

  ## What to watch
  The chart shows how much data is on the disk.

  - `ephemeral` keeps its data inside the Pod. The new Pod finds an empty
    directory, so the image initializes a new database, as it always does. The
    controller has converged: one replica was requested, and one is Ready.
  - `volume` keeps its data on a volume, through a PersistentVolumeClaim (PVC).
    The claim outlives the Pod, and the new Pod mounts it.

  `lostWrites` counts from the start of the run: 100 writes per second for a
  minute. The 2Gi of data from before the run are lost too.

  ## The fix
  Keep data on storage that outlives the Pod, such as a persistent volume. A
  controller restores only what the spec describes, and the spec does not describe
  the rows in the database.

  ## In the real world
  A container's filesystem and an `emptyDir` are both deleted with their Pod. For
  this reason a StatefulSet keeps its claims by default, even when it is scaled
  down or deleted.

  ## Next
  `hard-coded-ip`: the data is safe on a volume. Can the standbys find the new
  Pod?
duration: 2m
signal: diskUsed

cluster:
  replicas: 1
  storage: 10Gi
clients:
  writes: 100/s

controllers:
  - {name: ephemeral, type: operator, override: {cluster: {ephemeral: true}}}
  - {name: volume, type: operator}

timeline:
  - at: 1m
    name: deletion
    deletePod: {target: primary}

expect:
  ephemeral: {lostWrites: 6000, ready.final: 1, violates: [no-lost-writes]}   # 100/s × 60s
  volume: {lostWrites: 0, ready.final: 1, violates: []}

try:
  - set: cluster.replicas=3
    note: Standbys also keep the data, unless all the Pods are deleted at the same time.

sliders:
  - label: Replicas
    vary: cluster.replicas=1..4
  - label: When the Pod is deleted
    vary: timeline.deletion.at=10s..100s:10s
