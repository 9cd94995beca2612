title: Three layers that heal, and one that is off by default
chapter: Loops on loops
lesson: |
  ## The question
  Git says three replicas, and a syncer such as Argo CD applies what Git says.
  Someone kills Postgres at 30s, deletes a Pod at 1m, and at 2m scales the
  cluster to one by hand. At 10m a commit changes the image, and nothing else.
  Who undoes each, and when?

  ## What to watch
  - The kubelet restarts Postgres, and the ReplicaSet replaces the Pod. The syncer
    hears of neither: the spec has not changed.
  - The edit changes the spec, so the loops beneath obey it. Only the syncer has
    another setpoint to compare it with.
  - `auto-sync` sees it at once, reports `OutOfSync`, and leaves it. The next commit
    undoes it, minutes later and by surprise, since a sync applies the whole manifest.
  - `self-heal` undoes it within milliseconds. Two Pods have been deleted even so,
    for the loop beneath is as quick.
  - Both learn of the commit only at their next fetch, up to 3 minutes on.

  ## The fix
  Each layer heals only what lies below its own setpoint. Turn self-heal on, and make
  every change in Git, the urgent ones too.

  ## In the real world
  Argo CD's `syncPolicy.automated` has `selfHeal: false` unless told otherwise. It
  watches the cluster, and polls Git every 120s plus up to 60s; a webhook cuts that wait.
  A sync that fails is retried 5 times, and then waits for a new commit or a manual sync,
  even with self-heal.

  ## Next
  `controllers-fight`: Git is not the only one with an opinion on the replicas.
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

# The edit stands from 2m until the fetch after 10m, which is at most 3m later.
objectives:
  gitDriftTime: {atMost: 4m}

expect:
  auto-sync: {syncs: 1, reverts: 1, gitDriftTime: {atLeast: 8m, atMost: 11m}, updated.final: 3, violates: []}
  self-heal: {syncs: 2, reverts: 1, gitDriftTime: {atMost: 3m}, updated.final: 3, violates: []}

try:
  - set: timeline.release.skip=true
    note: With no commit to come, auto-sync leaves the edit for ever.
  - set: timeline.edit.every=20s
    note: Someone insists. Each self-heal waits three times as long as the last.

sliders:
  - label: When the spec is edited by hand
    vary: timeline.edit.at=90s..9m:30s
  - label: When the release is committed
    vary: timeline.release.at=3m..12m:1m
