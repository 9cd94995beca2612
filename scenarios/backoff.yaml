title: The dependency is back, and the controller sleeps on
chapter: Timing
lesson: |
  ## The question
  Creating Pods fails for 6 minutes, say because an admission webhook is down.
  The controller retries, and waits twice as long each time. How soon after the
  webhook returns does it recover?

  ## What to watch
  The waits run 5ms, 10ms, 20ms and on. The 17th failure comes at 5m38s, just
  before the repair, and earns a wait of 5m28s. The repair is no event, so
  nothing cuts that short.

  - `default` sleeps it out: it is short of Pods for nearly twice as long as the
    fault.
  - `capped` never waits more than 30s, and pays in `errors`.
  - `resync` has a timer, which does not wait for the backoff.

  ## The fix
  Cap the backoff at the delay you can accept, or watch the thing you depend on,
  so that its return is an event. To wait for something, return RequeueAfter and
  not an error.

  ## In the real world
  These are controller-runtime's defaults, which grow to 16m40s. Modelled on
  github.com/kubernetes-sigs/cluster-api/issues/9775.

  ## Next
  `slow-sensor`: here the controller was late. What if its news is?
duration: 14m

cluster:
  replicas: 1

controllers:
  # controller-runtime resyncs every 10 hours, which here is as good as never.
  - {name: default, type: level, resync: off}
  - {name: capped, type: level, resync: off, backoff: {max: 30s}}
  - {name: resync, type: level, resync: 1m}

timeline:
  - at: 10s
    name: webhook
    failCalls: {verb: create, kind: Pod, for: 6m}
  - at: 10s
    set: {replicas: 3}
  - at: 6m10s
    note: Creating Pods works again.

objectives:
  replicas.settlingTime: {atMost: 7m}

expect:
  # 5ms × (2¹⁷ − 1) is 655.355s, and the calls take a little more.
  default: {errors: 17, replicas.settlingTime: {atLeast: 655.355s, atMost: 656s}}
  capped: {replicas.settlingTime: {atLeast: 6m, atMost: 6m31s}}
  resync: {replicas.settlingTime: {atLeast: 6m, atMost: 7m1s}}

try:
  - set: timeline.webhook.failCalls.for=5m
    note: A fault that is a minute shorter ends 5 minutes sooner.

sliders:
  - label: How long creates fail
    vary: timeline.webhook.failCalls.for=30s..10m:30s
  - label: Backoff cap of capped
    vary: controllers.capped.backoff.max=5s,10s,30s,1m,2m,5m
  - label: Resync of resync
    vary: controllers.resync.resync=15s,30s,1m,2m,5m,off
