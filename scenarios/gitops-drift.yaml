title: Without self-heal, GitOps does not revert a manual edit
chapter: Loops on loops
lesson: |
  ## The question
  Git specifies three replicas, and a sync controller such as Argo CD applies it.
  Someone kills Postgres, deletes a Pod, and scales the cluster to one replica by
  hand. Later, a commit changes only the image. Which controller reverts each
  manual change, and when?

  ## What to watch
  Postgres is killed at 30s, and the Pod is deleted at 1m. The manual edit is at
  2m, and the commit is at 10m.

  - The kubelet restarts Postgres, and the ReplicaSet replaces the Pod. The sync
    controller sees neither failure, because the spec has not changed.
  - The manual edit changes the spec, so the lower controllers follow it. Only the
    sync controller compares the spec with Git.
  - `auto-sync` detects the edit immediately and reports `OutOfSync`, but does not
    revert it. The next commit unexpectedly reverts it minutes later, because a
    sync applies the whole manifest.
  - `self-heal` reverts the edit within milliseconds. Two Pods are still deleted,
    because the lower controllers are just as fast.
  - Both lanes see the commit only at their next Git fetch, up to 3 minutes later.

  ## The fix
  Turn on self-heal, and make every change in Git, including urgent ones. Each
  controller repairs only differences from its own desired state, so only the sync
  controller can revert an edit to the spec.

  ## In the real world
  In Argo CD, `syncPolicy.automated` has `selfHeal: false` by default. Argo CD
  watches the cluster, and polls Git every 120s plus up to 60s of jitter. A
  webhook shortens that wait. A failed sync is retried 5 times, and then waits for
  a new commit or a manual sync, even with self-heal.

  ## Next
  `controllers-fight`: both Git and an autoscaler set the replica count.
duration: 16m
signal: ready

cluster: {replicas: 3, image: v1}

controllers:
  - {name: auto-sync, type: gitops}
  - {name: self-heal, type: gitops, selfHeal: true}
alongside: [deployment]

timeline:
  - {at: 30s, killPostgres: db-0}
  - {at: 1m, deletePod: db-1}
  - {at: 2m, name: edit, set: {replicas: 1}}
  - {at: 10m, name: release, commit: {image: v2}}

# The edit lasts from 2m until the first fetch after 10m, which is at most 3m later.
objectives:
  gitDriftTime: {atMost: 4m}

expect:
  auto-sync: {syncs: 1, reverts: 1, gitDriftTime: {atLeast: 8m, atMost: 11m}, updated.final: 3, violates: []}
  self-heal: {syncs: 2, reverts: 1, gitDriftTime: {atMost: 3m}, updated.final: 3, violates: []}

try:
  - set: timeline.release.skip=true
    note: Without a later commit, auto-sync never reverts the edit.
  - set: timeline.edit.every=20s
    note: Repeat the manual edit every 20s. Each self-heal waits three times as long as the one before.

sliders:
  - label: When the spec is edited by hand
    vary: timeline.edit.at=90s..9m:30s
  - label: When the release is committed
    vary: timeline.release.at=3m..12m:1m
