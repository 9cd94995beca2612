title: Someone clicks in the console, and no generation moves
chapter: The world outside
lesson: |
  ## The question
  Calls to the cloud are slow and rationed, so the controller skips them when its
  status already says Ready about the present generation. Then someone shrinks the
  load balancer by hand. When does the controller find out?

  ## What to watch
  Every lane has a resync each 30s. The edit comes at 1m10s.

  - `fast-path` is woken 37 more times, and each pass ends at the generation. It
    never calls the cloud, and its status says Ready to the end.
  - `every-pass` has no fast path. It mends the balancer at the next resync, and
    pays with a call in every pass.
  - `periodic` has the fast path, and a full check every 5m. It mends the balancer
    at the first of those, for an eighth of the calls.

  ## The fix
  observedGeneration says which spec you last looked at. It says nothing of the
  world since. Skip on it if you like, and compare with the real thing on a timer
  as well: that period is the longest that a drift can last.

  ## In the real world
  The cloud has no watch to wake a controller, so every operator of cloud
  resources has such a period. GenerationChangedPredicate is the same fast path,
  one step earlier.

  ## Next
  `saga`: five resources, of which the fourth cannot be made.
duration: 19m45s
signal: outOfSync

cluster:
  replicas: 3

controllers:
  - {name: fast-path, type: provisioner, resync: 30s, check: off}
  - {name: every-pass, type: provisioner, resync: 30s, check: off, fastPath: false}
  - {name: periodic, type: provisioner, resync: 30s, check: 5m}

timeline:
  - at: 1m10s
    name: click
    resizeBalancer: {size: 1}

expect:
  fast-path: {cloudCalls: 0, driftTime: 18m35s, violates: [converges]}
  # A read at the start and at each of 39 resyncs, and one resize.
  every-pass: {cloudCalls: 41, driftTime: {atLeast: 20s, atMost: 21s}, violates: []}
  # Reads at 0, 5m, 10m and 15m, and one resize.
  periodic: {cloudCalls: 5, driftTime: {atLeast: 3m50s, atMost: 3m51s}, violates: []}

try:
  - set: controllers.periodic.check=1m
    note: Five times the checks, for a drift of under a minute.

sliders:
  - label: Check period of periodic
    vary: controllers.periodic.check=30s,1m,2m,5m,10m
  - label: When the balancer is resized
    vary: timeline.click.at=10s..10m:30s
