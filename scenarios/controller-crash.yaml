title: A restarted controller does not get the events it missed
chapter: Edges and levels
lesson: |
  ## The question
  The controller is down for 30s, and meanwhile you scale from 2 replicas to 4.
  Kubernetes does not replay the missed events. After a restart, the controller
  gets a list of the existing objects, each as an "add" event. What should it do
  with that list?

  ## What to watch
  - `edge-ignore` assumes that it has already handled everything in the list. It
    misses the edit.
  - `edge-replay` treats everything in the list as new. It creates a whole second
    cluster: 4 more Pods, in addition to the 2 that it had.
  - `level` reconciles each cluster in the list. It finds 2 of 4 Pods, and adds 2.

  ## The fix
  Use a level-triggered controller. It needs no recovery code, because its first
  reconcile after a restart is like any other. An edge-triggered controller has no
  correct choice, because the list does not say what changed.

  ## In the real world
  Every upgrade, eviction and change of leader restarts a controller in this way.
  This lesson is based on github.com/zalando/postgres-operator/pull/941, where a
  cluster that was deleted while the operator was down left its resources behind
  permanently.

  ## Next
  `double-create`: reading the current state solves these problems. What if the
  controller reads it from a stale cache?
duration: 2m

cluster:
  replicas: 2

controllers:
  - {name: edge-ignore, type: edge, onRestart: ignore}
  - {name: edge-replay, type: edge, onRestart: replay}
  - level

measureFrom: 20s   # measure from the edit, instead of from the crash

timeline:
  - at: 10s
    name: crash
    crashController: {for: 30s}
  - at: 20s
    name: scale-up
    set: {replicas: 4}

expect:
  edge-ignore: {replicas.final: 2, violates: [converges]}
  edge-replay: {replicas.final: 6, violates: [converges, no-double-create]}
  level: {replicas.final: 4, replicas.settlingTime: {atMost: 21s}, violates: []}

try:
  - set: timeline.scale-up.at=1m
    note: Edit the spec after the restart. Which lane is still wrong?

figure:
  highlight: edge-ignore

sliders:
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=0s..1m:5s
  - label: When the spec is edited
    vary: timeline.scale-up.at=5s..1m:5s
