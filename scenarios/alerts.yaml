title: No single alert detects all five operator failures
chapter: At scale
lesson: |
  ## The question
  A cluster loses a standby, and one of five different problems prevents or delays
  its replacement. Which alert detects each problem, and how long does it take?

  ## What to watch
  Every lane loses a standby at 5m. The first three alerts are the usual ones for
  any operator.

  - `refused` is not permitted to create Pods. Its reconciles fail, so the
    `errors` alert fires.
  - `crawling` waits 2s for each API call. Nothing fails, so only the `slow` alert
    fires.
  - `no-node` works correctly, but no node can run the new Pod. Its metrics look
    healthy. Only the Ready condition shows the problem.
  - `hung` is blocked in a call that never returns. An unfinished reconcile is not
    counted as an error or in the duration histogram, and the status still says
    Ready.
  - `dead` exports no metrics, so no metric crosses a threshold.

  Each alert is delayed by its `for` duration, plus up to one scrape interval.

  ## The fix
  Alert on the outcome, which is the Ready condition, and use error rates and
  durations to find the cause. The operator writes that condition, so also alert
  when the operator itself is stuck or down.

  Here `stuck` checks the age of the oldest running reconcile, and `down` checks
  whether the scrape succeeds.

  ## In the real world
  These are controller-runtime's metrics, and `loopsim run alerts -o json` shows
  each alert in PromQL. Metrics for conditions come from an exporter such as
  kube-state-metrics. A reconcile has no timeout unless you set one.

  ## Next
  `workers`: a hundred clusters share one work queue, and one call is slow.
duration: 15m
signal: healthy

cluster:
  replicas: 3

controllers:
  - {name: refused, type: operator}
  - {name: crawling, type: operator}
  - {name: no-node, type: operator, override: {plant: {scheduleTime: never}}}
  - {name: hung, type: operator}
  - {name: dead, type: operator}

alerts:
  - {name: errors, errorRate: 10%, window: 5m, for: 2m}
  - {name: slow, reconcileP99: 1s, window: 5m, for: 2m}
  - {name: not-ready, conditionFalse: Ready, for: 5m}
  - {name: stuck, longestPass: 1m}
  - {name: down, down: all, for: 2m}

timeline:
  - at: 5m
    lanes: [refused]
    failCalls: {verb: create, kind: Pod, error: Forbidden, for: 1h}
  - at: 5m
    lanes: [crawling]
    slowCalls: {latency: 2s, for: 1h}
  - at: 5m
    name: hang
    lanes: [hung]
    slowCalls: {latency: 1h, for: 1h}
  - at: 5m
    lanes: [dead]
    crashController: {for: 1h}
  - at: 5m
    deletePod: {target: replica}

# The first scrape after the Pod is deleted is at 5m15s. The scrape at 5m sees only the
# crash.
expect:
  refused: {alerts.errors: 7m15s, alerts.slow: never, alerts.not-ready: 10m15s}
  crawling: {alerts.errors: never, alerts.slow: 7m15s, alerts.not-ready: never, violates: []}
  no-node: {alerts.errors: never, alerts.slow: never, alerts.not-ready: 10m15s}
  hung: {alerts.errors: never, alerts.slow: never, alerts.not-ready: never, alerts.stuck: 6m15s, violates: [converges]}
  dead: {alerts.errors: never, alerts.slow: never, alerts.not-ready: never, alerts.stuck: never, alerts.down: 7m}

try:
  - set: alerts.errors.errorRate=0.1/s
    note: Alert on errors per second instead of the error ratio. Backoff lowers that rate before the alert can fire.
  - set: scrapeInterval=1m
    note: Scrape less often.

sliders:
  - label: Delay of the errors alert
    vary: alerts.errors.for=0s..6m:1m
  - label: Delay of the not-ready alert
    vary: alerts.not-ready.for=1m..9m:1m
