title: Five failures, and no one alert sees them all
chapter: At scale
lesson: |
  ## The question
  At 5m every lane loses a standby, and something keeps it from coming back, or
  from coming back quickly. Which alert tells you, and how late?

  ## What to watch
  The first three alerts are the ones that every operator is given.
  - `refused` may not create Pods. Its passes fail, and `errors` sees that.
  - `crawling` waits 2s for each call. Nothing fails, and only `slow` sees it.
  - `no-node` does all that it should, and the Pod has nowhere to run. Its
    metrics are perfect. Only the condition says that anything is wrong.
  - `hung` is in a call that never returns. A pass that has not ended is no
    error and is in no histogram, and the status goes on saying Ready.
  - `dead` exports nothing at all, and no threshold is crossed by nothing.

  Each alert is late by its `for`, and by up to a scrape.

  ## The fix
  Alert on the outcome, which is the condition, and use errors and times to find
  the cause. Then watch the watcher, since it writes the condition: `stuck` reads
  the age of the oldest pass under way, and `down` the scrape itself.

  ## In the real world
  The metrics are controller-runtime's, and `run alerts -o json` has each alert
  in PromQL. Conditions come from an exporter such as kube-state-metrics. A
  reconcile has no timeout unless you give it one.

  ## Next
  `workers`: a hundred clusters, one queue, and one slow call.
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

# The first scrape after the loss is at 5m15s; the one at 5m finds only the crash.
expect:
  refused: {alerts.errors: 7m15s, alerts.slow: never, alerts.not-ready: 10m15s}
  crawling: {alerts.errors: never, alerts.slow: 7m15s, alerts.not-ready: never, violates: []}
  no-node: {alerts.errors: never, alerts.slow: never, alerts.not-ready: 10m15s}
  hung: {alerts.errors: never, alerts.slow: never, alerts.not-ready: never, alerts.stuck: 6m15s, violates: [converges]}
  dead: {alerts.errors: never, alerts.slow: never, alerts.not-ready: never, alerts.stuck: never, alerts.down: 7m}

try:
  - set: alerts.errors.errorRate=0.1/s
    note: Count errors a second, and not as a share. Backoff then hides them.
  - set: scrapeInterval=1m
    note: Scrape less often.

sliders:
  - label: Wait of the errors alert
    vary: alerts.errors.for=0s..6m:1m
  - label: Wait of the not-ready alert
    vary: alerts.not-ready.for=1m..9m:1m
