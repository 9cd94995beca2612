title: One slow call, and a hundred clusters wait
chapter: At scale
lesson: |
  ## The question
  A hundred clusters are scaled down at once, and each one's load balancer must
  follow: a read and a resize, of 200ms each. The first of those calls hangs for a
  minute. How long does the typical cluster wait, and would more workers help?

  ## What to watch
  Compare `convergeTime.p50`. The cloud serves 20 calls a second.

  - `one` has a single worker, as controller-runtime does by default. Nothing
    moves for a minute, and then the queue drains at 0.41s a cluster.
  - `deadline` gives a call 2s. Its one worker is soon free again.
  - `four` loses one worker to the slow call, and the other three carry on.
  - `hundred` starts every pass at once. The API server gets a spike, and the
    cloud throttles most of the calls. Backoff has no jitter, so the retries come
    as a herd: its reads use up the burst, and only four resizes get through in
    each round. The rounds grow further apart, and it does not finish.
  - `limited` is `hundred` with client-go's limit of 5 API calls a second. The
    queue has only moved: now the workers wait for that.

  ## The fix
  Put a deadline on every call that leaves the process. Then add workers until
  the slowest thing that they share is busy, and no more: here 20 calls a second
  of 200ms each are four at a time.

  ## In the real world
  The setting is MaxConcurrentReconciles, and a reconcile has no timeout unless
  you give it one. Modelled on github.com/kubernetes/kubernetes/issues/96242.

  ## Next
  `fleet`: from a hundred clusters to three thousand.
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
  # A pass is two calls of 200ms and two of 5ms. The 50th ends 50 × 0.41s after the hang.
  one: {convergeTime.p50: {atLeast: 80s, atMost: 81s}, cloudThrottled: 0, violates: []}
  deadline: {convergeTime.p50: {atLeast: 22s, atMost: 23s}, cloudErrors: 1, violates: []}
  # Three at a time, the 50th is in the 17th round.
  four: {convergeTime.p50: {atLeast: 6.5s, atMost: 7.5s}, cloudThrottled: 0, violates: []}
  # Of its first 99 reads, all but the burst are refused.
  hundred: {cloudThrottled: {atLeast: 79}, apiRate.peak: {atLeast: 100}, convergeTime.p50: {atLeast: 7.5s}, violates: [converges]}
  # After a burst of 10, the 51st pass has its first read in 41 / 5 seconds.
  limited: {convergeTime.p50: {atLeast: 8s, atMost: 9s}, cloudThrottled: 0, violates: []}

try:
  - set: plant.cloud.qps=off
    note: With no throttle, a hundred workers are the quickest by far.

sliders:
  - label: Workers of four
    vary: controllers.four.workers=1,2,4,8,16,32
  - label: Timeout of deadline
    vary: controllers.deadline.timeout=1s,2s,5s,10s,30s
  - label: Rate limit of the cloud
    vary: plant.cloud.qps=5,10,20,50,100
