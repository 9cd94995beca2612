title: What happened while you were down?
chapter: Edges and levels
lesson: |
  ## The question
  The controller is down for 30s, and meanwhile you scale from 2 replicas to 4.
  Kubernetes does not replay the events: a restarted informer gets a list of
  what exists, each item as an "add". What should the controller do with it?

  ## What to watch
  - `edge-ignore` takes the list for old news. It loses the edit.
  - `edge-replay` takes it for new. It builds a whole second cluster: 4 more
    Pods, beside the 2 that it had.
  - `level` takes it as a reason to look, finds 2 of 4, and adds 2.

  ## The fix
  There is no right choice for `edge`, since a list does not say what changed.
  A level-triggered controller needs no recovery code: starting is just a pass.

  ## In the real world
  Every upgrade, eviction and change of leader is such a restart. Modelled on
  github.com/zalando/postgres-operator/pull/941, where a cluster deleted while
  the operator was down left its resources behind for good.

  ## Next
  `double-create`: reading the state cures all that, so long as what you read is
  the state.
duration: 2m

cluster:
  replicas: 2

controllers:
  - {name: edge-ignore, type: edge, onRestart: ignore}
  - {name: edge-replay, type: edge, onRestart: replay}
  - level

measureFrom: 20s   # the edit, and not the crash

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
    note: Edit after the restart. Which lane is still wrong?

sliders:
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=0s..1m:5s
  - label: When the spec is edited
    vary: timeline.scale-up.at=5s..1m:5s
