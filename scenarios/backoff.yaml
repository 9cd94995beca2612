title: Exponential backoff delays recovery after an outage
chapter: Timing
lesson: |
  ## The question
  Creating Pods fails for 6 minutes, for example because an admission webhook is
  down. The controller retries, and doubles its wait after each failure. How soon
  after the webhook recovers does the controller create the Pods?

  ## What to watch
  The waits are 5ms, 10ms, 20ms and so on. The 17th failure comes at 5m38s, just
  before the webhook recovers, and the next wait is 5m28s. The webhook's recovery
  sends no event, so the backoff continues.

  - `default` waits for the whole backoff. Its Pods are missing for nearly twice
    as long as the outage.
  - `capped` never waits more than 30s, but has more `errors`.
  - `resync` also reconciles on a timer, which ignores the backoff.

  ## The fix
  Cap the backoff at the longest delay that you can accept, or watch the
  dependency so that its recovery sends an event. To wait for something, return
  RequeueAfter instead of an error.

  ## In the real world
  These are controller-runtime's defaults, where the wait grows to 16m40s. This
  lesson is based on github.com/kubernetes-sigs/cluster-api/issues/9775.

  ## Next
  `slow-sensor`: here the controller acted late. What if its measurements arrive
  late?
duration: 14m

cluster:
  replicas: 1

controllers:
  # controller-runtime resyncs every 10 hours, which is longer than this run.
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
    note: If the outage is one minute shorter, the controller recovers 5 minutes sooner.

sliders:
  - label: How long creates fail
    vary: timeline.webhook.failCalls.for=30s..10m:30s
  - label: Backoff cap of capped
    vary: controllers.capped.backoff.max=5s,10s,30s,1m,2m,5m
  - label: Period of the resync lane
    vary: controllers.resync.resync=15s,30s,1m,2m,5m,off
