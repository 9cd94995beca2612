title: Rollout limits keep a service up despite a bad image
chapter: Loops on loops
lesson: |
  ## The question
  Ten Pods are updated to a new image, and then to an image that no node can pull.
  Later, someone rolls that back. The Deployment controller only resizes two
  ReplicaSets, whose own controller creates and deletes the Pods. What keeps the
  service available?

  ## What to watch
  The image changes to `v2` at 10s, and to the bad image at 2m. The rollback is at
  14m.

  - `default` allows 25% extra Pods, rounded up to 3, and 25% unavailable Pods,
    rounded down to 2. It replaces five Pods at a time, and always has at least 8
    ready and at most 13 in total.
  - `careful` adds one Pod, and waits until it is ready before it removes an old
    one. It always has ten ready Pods, but takes five times as long.
  - `reckless` allows all ten Pods to be unavailable. It is the fastest, but the
    bad image takes the whole service down.

  With the bad image, no new Pod becomes ready, so no more old Pods are removed.
  After 10 minutes the status says `ProgressDeadlineExceeded`. Nothing else
  happens: a person must start the rollback.

  ## The fix
  Continue a rollout only as the new Pods become ready. `maxUnavailable` limits
  how many Pods a bad release can take down, and `maxSurge` allows extra Pods to
  make the rollout faster.

  ## In the real world
  These limits depend on an accurate readiness probe. If a broken Pod reports that
  it is ready, the rollout continues. `kubectl rollout status` fails at the
  deadline, so a pipeline can then run `kubectl rollout undo`.

  ## Next
  `gitops-drift`: another control loop on top, whose setpoint is in Git.
duration: 16m
signal: ready

cluster: {replicas: 10, image: v1}
plant: {podStart: 10s}

controllers:
  - {name: default, type: deployment}
  - {name: careful, type: deployment, maxSurge: 1, maxUnavailable: 0}
  - {name: reckless, type: deployment, maxSurge: 0, maxUnavailable: 100%}

invariants:
  - {name: some-pod-ready, signal: ready, atLeast: 1}

timeline:
  - {at: 10s, name: good, set: {image: v2}}
  - {at: 2m, name: bad, set: {image: v3-bad}}
  - {at: 14m, name: undo, rollBack: {}}

# Each lane creates ten Pods of v2, then maxSurge + maxUnavailable Pods of v3-bad, and
# then replaces the v2 Pods that it had removed. Each batch takes one Pod start time.
expect:
  default: {surge: 3, unavailable: 2, creates: 17, updated.final: 10, rolloutTime: {atLeast: 750s, atMost: 752s}, violates: []}
  careful: {surge: 1, unavailable: 0, creates: 11, updated.final: 10, rolloutTime: {atLeast: 820s, atMost: 823s}, violates: []}
  reckless: {surge: 0, unavailable: 10, creates: 30, updated.final: 10, rolloutTime: {atLeast: 740s, atMost: 742s}, violates: [some-pod-ready]}

try:
  - set: timeline.undo.skip=true
    note: Without a rollback, the rollout stays stalled.
  - set: cluster.replicas=3
    note: With three Pods, 25% allows one extra Pod and no unavailable Pods.

figure:
  layout: panels

sliders:
  - label: Surge of careful
    vary: controllers.careful.maxSurge=1..10
  - label: Unavailable Pods of reckless
    vary: controllers.reckless.maxUnavailable=10%..100%:10%
  - label: When it is rolled back
    vary: timeline.undo.at=3m..15m:1m
