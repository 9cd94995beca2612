title: The Pod comes back, and the data does not
chapter: Running Postgres by hand
lesson: |
  ## The question
  Someone deletes the Pod of a one-instance database, and the operator makes a
  new one. It is Ready in seconds. Is all well?

  ## What to watch
  The chart shows what the disk holds.

  - `ephemeral` keeps its data in the Pod. The new Pod finds an empty directory,
    does what the image always does with one, and starts a new database. The
    loop has converged: one replica was asked for, and one is Ready.
  - `volume` keeps it on a volume, through a claim (a PVC), which outlives the
    Pod and is mounted again.

  `lostWrites` counts from the start of the run: 100 a second for a minute. The
  2Gi that were there before are gone as well.

  ## The fix
  A loop restores only what its spec describes, and no spec describes the rows.
  State needs a home with a life of its own.

  ## In the real world
  A container's filesystem and an `emptyDir` both go with their Pod. A
  StatefulSet's claims are kept by default for this reason, even when it is
  scaled down or deleted.

  ## Next
  `hard-coded-ip`: the data is safe on a volume. Can its copies still find it?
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
    note: Standbys are a home too, as long as they never all go at once.

sliders:
  - label: Replicas
    vary: cluster.replicas=1..4
  - label: When the Pod is deleted
    vary: timeline.deletion.at=10s..100s:10s
