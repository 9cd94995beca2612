title: With one worker, one slow call delays a hundred clusters
chapter: At scale
lesson: |
  ## The question
  A hundred clusters are scaled down at once. For each one, the controller must
  read and resize a load balancer, in two calls of 200ms. The first call hangs for
  a minute. How long does a typical cluster wait, and do more workers help?

  ## What to watch
  Compare `convergeTime.p50`, the median wait. The cloud accepts a total of 20
  calls per second. The counts of calls and reconciles are totals for all the
  clusters.

  - `one` has a single worker, which is the controller-runtime default. Nothing
    happens for a minute, and then it handles one cluster every 0.41s.
  - `deadline` has a 2s timeout on each call, so its only worker is soon free
    again.
  - `four` has one worker blocked in the slow call, and the other three continue.
  - `hundred` starts all the reconciles at once. The API server gets a spike of
    requests, and the cloud throttles most of the calls. The backoff has no
    jitter, so the retries all arrive together. Their reads use up the cloud's
    burst allowance, and only four resizes succeed in each round. The rounds get
    further apart, and the lane does not finish.
  - `limited` is `hundred` with client-go's limit of 5 API calls per second. The
    workers now wait for that rate limiter, so the queue has only moved.

  ## The fix
  Set a timeout on every call that leaves the process. Then add workers only until
  the slowest shared dependency is fully used. For example, four workers can make
  20 calls per second if each call takes 200ms.

  ## In the real world
  The setting is MaxConcurrentReconciles. A reconcile has no timeout unless you
  set one. This lesson is based on github.com/kubernetes/kubernetes/issues/96242.

  ## Next
  `fleet`: what changes when there are 3,000 clusters?
duration: 3m
signal: outOfSync

cluster:
  count: 100
  replicas: 2

plant:
  cloud: {qps: 20, burst: 20}

controllers:
  - {name: one, type: provisioner, check: off, timeout: off}
  - {name: deadline, type: provisioner, check: off, timeout: 2s}
  - {name: four, type: provisioner, check: off, timeout: off, workers: 4}
  - {name: hundred, type: provisioner, check: off, timeout: off, workers: 100}
  - {name: limited, type: provisioner, check: off, timeout: off, workers: 100, qps: 5}

timeline:
  - at: 30s
    name: slow
    slowCalls: {kind: Cloud, latency: 1m}
  - at: 30s
    set: {replicas: 1}

objectives:
  convergeTime.p50: {atMost: 30s}

expect:
  # A reconcile makes two calls of 200ms and two of 5ms. The 50th ends 50 × 0.41s after
  # the hang.
  one: {convergeTime.p50: {atLeast: 80s, atMost: 81s}, cloudThrottled: 0, violates: []}
  deadline: {convergeTime.p50: {atLeast: 22s, atMost: 23s}, cloudErrors: 1, violates: []}
  # With three reconciles at a time, the 50th is in the 17th round.
  four: {convergeTime.p50: {atLeast: 6.5s, atMost: 7.5s}, cloudThrottled: 0, violates: []}
  # The cloud rejects all of the first 99 reads that exceed its burst allowance.
  hundred: {cloudThrottled: {atLeast: 79}, apiRate.peak: {atLeast: 100}, convergeTime.p50: {atLeast: 7.5s}, violates: [converges]}
  # After a burst of 10, the 51st reconcile makes its first read after 41 / 5 seconds.
  limited: {convergeTime.p50: {atLeast: 8s, atMost: 9s}, cloudThrottled: 0, violates: []}

try:
  - set: plant.cloud.qps=off
    note: If the cloud has no rate limit, a hundred workers are by far the fastest.

figure:
  lanes: [one, deadline, four]

sliders:
  - label: Workers of four
    vary: controllers.four.workers=1,2,4,8,16,32
  - label: Timeout of deadline
    vary: controllers.deadline.timeout=1s,2s,5s,10s,30s
  - label: Rate limit of the cloud
    vary: plant.cloud.qps=5,10,20,50,100
