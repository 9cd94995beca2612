title: Git and the autoscaler own one field
chapter: Loops on loops
lesson: |
  ## The question
  Git says four replicas, and self-heal is on. At 1m the traffic comes to need eight,
  and the autoscaler says so, in the same field. At 20m a commit changes the image.
  Each loop is right by its own lights. Who wins?

  ## What to watch
  - In `fight` the syncer takes each scale-up for drift, and the autoscaler takes
    each self-heal for too few Pods. The syncer backs off, from 2s to 5 minutes, so the
    fight slows down, and never ends. The commit resets the backoff.
  - `ignore` leaves the replicas out of the comparison, and all is calm until the
    commit. A sync still applies the whole manifest, so half the Pods go just as the
    rollout starts.
  - `respect` leaves them out of the sync too, and `omit` has none in Git. Neither
    ever touches the autoscaler's count.

  ## The fix
  Give each field one owner. Two loops with different setpoints cannot share an
  actuator, and no tuning makes them.

  ## In the real world
  Leave `replicas` out of a manifest that has an HPA. Where a chart insists on it,
  Argo CD needs both `ignoreDifferences` and `RespectIgnoreDifferences=true`. Modelled
  on a report of two controllers that took a count from 27 to 50 and back every five
  minutes: https://github.com/kedacore/keda/issues/5288

  ## Next
  `cron-backup`: an operator made of handlers, and the child that it never hears
  of.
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
    note: Without self-heal the cluster is OutOfSync for ever, and each commit undoes the count once.
  - set: controllers.fight.selfHealBackoff.max=5s
    note: With a wait that stays short, the new Pods never live to be ready.

sliders:
  - label: Self-heal backoff cap of fight
    vary: controllers.fight.selfHealBackoff.max=5s,15s,30s,1m,2m,5m
  - label: When the release is committed
    vary: timeline.release.at=5m..35m:5m
