title: GitOps and the autoscaler fight over the replica count
chapter: Loops on loops
lesson: |
  ## The question
  Git specifies four replicas, and self-heal is on. Then the traffic rises, and
  the autoscaler sets the same field to eight. Later, a commit changes the image.
  Both controllers work as designed. Which replica count does the cluster get?

  ## What to watch
  The traffic rises at 1m, and the commit is at 20m.

  - In `fight`, the sync controller treats each scale-up as drift and reverts it.
    The autoscaler then sees too few Pods, and scales up again. The sync
    controller backs off from 2s to 5 minutes, so the fight slows down but never
    ends. The commit resets the backoff.
  - `ignore` excludes the replica count from the comparison, and is stable until
    the commit. A sync still applies the whole manifest, so half of the Pods are
    deleted just as the rollout starts.
  - `respect` also excludes the replica count from the sync, and `omit` has no
    replica count in Git. Neither ever changes the autoscaler's value.

  ## The fix
  Give each field exactly one owner. Two controllers that want different values
  cannot share a field, however you tune them.

  ## In the real world
  Leave `replicas` out of a manifest that has an HPA. If a chart always sets it,
  Argo CD needs both `ignoreDifferences` and `RespectIgnoreDifferences=true`. This
  lesson is based on a report of two controllers that changed a count from 27 to
  50 and back every five minutes: https://github.com/kedacore/keda/issues/5288

  ## Next
  `cron-backup`: an operator that is built from event handlers misses the deletion
  of an object that it created.
duration: 40m

cluster: {replicas: 4, image: v1}
plant: {podStart: 20s}
traffic: {rate: 200/s, capacity: 100/s}

x-argo: &argo {type: gitops, selfHeal: true}
controllers:
  - {name: fight, <<: *argo}
  - {name: ignore, <<: *argo, ignoreDifferences: [replicas]}
  - {name: respect, <<: *argo, ignoreDifferences: [replicas], respectIgnoreDifferences: true}
  - {name: omit, <<: *argo, override: {git: {omit: [replicas]}}}
alongside:
  - {type: hpa, target: 50%}
  - deployment

timeline:
  - {at: 1m, name: rush, changeTraffic: 400/s}
  - {at: 20m, name: release, commit: {image: v2}}

# The waits are 0, 2s, 6s, 18s, 54s, 162s and then 5m, so the first six self-heals take
# about five minutes, and so do the first six after the commit.
objectives:
  reverts: 0

expect:
  fight: {reverts: {atLeast: 16, atMost: 20}}
  ignore: {reverts: 1, syncs: 1, replicas.final: 8, violates: []}
  respect: {reverts: 0, syncs: 1, replicas.final: 8, violates: []}
  omit: {reverts: 0, syncs: 1, replicas.final: 8, violates: []}

try:
  - set: controllers.fight.selfHeal=false
    note: Without self-heal, the cluster stays OutOfSync, and each commit resets the replica count once.
  - set: controllers.fight.selfHealBackoff.max=5s
    note: If the backoff stays short, the new Pods are deleted before they become ready.

figure:
  lanes: [fight, respect]
  from: 50s
  to: 3m30s

sliders:
  - label: Self-heal backoff cap of fight
    vary: controllers.fight.selfHealBackoff.max=5s,15s,30s,1m,2m,5m
  - label: When the release is committed
    vary: timeline.release.at=5m..35m:5m
