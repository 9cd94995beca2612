title: Ready, but for which spec?
chapter: Writing an operator
lesson: |
  ## The question
  A pipeline applies a new spec, waits for the condition Ready, and then deploys
  an application that needs the change. How long does it wait?

  ## What to watch
  The chart is what such a reader concludes. The operator is busy, and hears of
  the edit 8s late.

  - In `undated`, the status still says Ready, truly, about the old spec. The
    pipeline does not wait at all, and Postgres has room for 97 connections.
  - In `dated`, the status has an `observedGeneration`. The cluster's generation
    counts the edits of its spec, and rises in the same write, so from that
    instant a reader can tell that the report is old.

  The two operators do the same work, at the same times.

  ## The fix
  Write `observedGeneration` with every status, and when you read one, compare
  it with the generation before you believe the rest. It only dates the report:
  it is the conditions that say whether the spec is met.

  ## In the real world
  With an idle operator the window is milliseconds, and `kubectl apply` followed
  by a check for Ready can still land in it.

  ## Next
  `full-stack`: all these parts in one operator, on a bad day.
duration: 1m30s
signal: reportedReady

cluster:
  replicas: 1
  parameters: {max_connections: 100}
api:
  watchDelay: {PostgresCluster: 8s}

controllers:
  - {name: undated, type: operator, observedGeneration: false}
  - {name: dated, type: operator}

timeline:
  - at: 20s
    set: {parameters: {max_connections: 500}}

expect:
  undated: {falselyReady: {atLeast: 8s, atMost: 8.1s}, violates: [honest-status]}
  dated: {falselyReady: 0s, reportedReady.final: 1, violates: []}

try:
  - set: api.watchDelay.PostgresCluster=0s
    note: The window shrinks, and does not close.

sliders:
  - label: Cluster cache lag
    vary: api.watchDelay.PostgresCluster=0s..20s:1s
  - label: Pod start time
    vary: plant.podStart=1s..20s:1s
