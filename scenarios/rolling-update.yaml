title: A rollout within bounds, and a bad image that stalls
chapter: Loops on loops
lesson: |
  ## The question
  Ten Pods are given image `v2` at 10s. At 2m they are given one that no node can
  pull, and at 14m someone rolls that back. The Deployment controller never touches
  a Pod: it resizes two ReplicaSets, whose own loop does the rest. What keeps the
  service up?

  ## What to watch
  - `default` may have 25% more Pods, rounded up to 3, and 25% fewer ready, rounded
    down to 2. It replaces five at a time, and stays between 8 and 13.
  - `careful` adds one and waits for it before it takes one away. It is never short,
    and takes five times as long.
  - `reckless` may lose all ten. It is the quickest, and the bad image takes the
    whole service down.
  - With the bad image no new Pod becomes ready, so none earns the removal of an old
    one. After 10 minutes the status says `ProgressDeadlineExceeded`, and that is all:
    the rollback is a person's.

  ## The fix
  Let each step be paid for by a Pod that is ready. `maxUnavailable` is what a bad
  release can cost, and `maxSurge` is the spare room that buys speed.

  ## In the real world
  The bounds are only as good as the readiness probe: a Pod that says it is ready,
  and is not, earns its step all the same. `kubectl rollout status` fails at the
  deadline, which is a pipeline's cue for `kubectl rollout undo`.

  ## Next
  `gitops-drift`: one more layer on top, with its setpoint in Git.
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

# Each lane makes ten Pods of v2, as many of v3-bad as its bounds add up to, and
# then again those of v2 that it had given up. Every round takes a Pod's start.
expect:
  default: {surge: 3, unavailable: 2, creates: 17, updated.final: 10, rolloutTime: {atLeast: 750s, atMost: 752s}, violates: []}
  careful: {surge: 1, unavailable: 0, creates: 11, updated.final: 10, rolloutTime: {atLeast: 820s, atMost: 823s}, violates: []}
  reckless: {surge: 0, unavailable: 10, creates: 30, updated.final: 10, rolloutTime: {atLeast: 740s, atMost: 742s}, violates: [some-pod-ready]}

try:
  - set: timeline.undo.skip=true
    note: With no one to roll it back, the rollout stays where it stalled.
  - set: cluster.replicas=3
    note: Of three Pods, 25% is one more and none fewer.

sliders:
  - label: Surge of careful
    vary: controllers.careful.maxSurge=1..10
  - label: Unavailable Pods of reckless
    vary: controllers.reckless.maxUnavailable=10%..100%:10%
  - label: When it is rolled back
    vary: timeline.undo.at=3m..15m:1m
