title: Checking only the generation misses changes in the cloud
chapter: The world outside
lesson: |
  ## The question
  Cloud API calls are slow and rate-limited, so the controller skips them when the
  status is already Ready for the current generation. Then someone shrinks the
  load balancer in the cloud console. When does the controller notice?

  ## What to watch
  Every lane resyncs every 30s. The manual change is made at 1m10s.

  - `fast-path` reconciles 37 more times, and each reconcile returns after the
    generation check. It never calls the cloud, and its status says Ready until
    the end.
  - `every-pass` never skips the cloud call. It corrects the load balancer at the
    next resync, but makes a call in every reconcile.
  - `periodic` usually skips the call, but does a full check every 5m. It corrects
    the load balancer at the next full check, with one eighth of the calls.

  ## The fix
  Compare the spec with the real resource on a timer, even when the generation has
  not changed. That period is the longest time that drift can last.
  observedGeneration says only which spec you last handled, not whether the
  resource has changed since.

  ## In the real world
  A cloud API has no watch that could trigger a reconcile, so every operator for
  cloud resources has such a period. GenerationChangedPredicate skips the same
  work, before the reconcile starts.

  ## Next
  `saga`: an operation creates five resources, and the fourth one fails.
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
    note: With five times as many checks, the drift lasts less than a minute.

sliders:
  - label: Check period of periodic
    vary: controllers.periodic.check=30s,1m,2m,5m,10m
  - label: When the balancer is resized
    vary: timeline.click.at=10s..10m:30s
