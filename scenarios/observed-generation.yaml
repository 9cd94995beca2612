title: A Ready status can describe the previous spec
chapter: Writing an operator
lesson: |
  ## The question
  A pipeline applies a new spec, waits for the Ready condition, and then deploys
  an application that needs the change. Does Ready mean that the change has been
  applied?

  ## What to watch
  The chart shows whether the pipeline would conclude that the cluster is ready.
  The operator is busy, and receives the edit 8s late.

  - In `undated`, the status still says Ready, which is true for the old spec. The
    pipeline does not wait at all, and Postgres still accepts only 97 connections.
  - In `dated`, the status includes `observedGeneration`. The cluster's generation
    counts the changes to its spec, and increases in the same write as the change.
    From that moment, a client can tell that the status is out of date.

  The two operators do the same work at the same times.

  ## The fix
  Write `observedGeneration` with every status. Before you trust a status, check
  that this field equals the object's generation. It says only which spec the
  status describes; the conditions say whether that spec is met.

  ## In the real world
  With an idle operator, the status is out of date for only milliseconds. A check
  for Ready just after `kubectl apply` can still read it in that time.

  ## Next
  `full-stack`: one operator combines all these techniques, and handles a series
  of failures.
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
    note: The status is out of date for a shorter time, but the problem remains.

sliders:
  - label: Cluster cache lag
    vary: api.watchDelay.PostgresCluster=0s..20s:1s
  - label: Pod start time
    vary: plant.podStart=1s..20s:1s
