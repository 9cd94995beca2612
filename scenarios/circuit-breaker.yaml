title: A circuit breaker makes the fewest calls in an outage
chapter: The world outside
lesson: |
  ## The question
  The cloud API is down for about five and a half minutes, just as the spec asks
  for a larger load balancer. Every call during the outage fails, and adds to the
  provider's load. How many calls does the controller make, and how soon does it
  notice the recovery?

  ## What to watch
  The outage lasts from 10s to 5m45s, and the spec changes at 10s.

  - `steady` returns a RequeueAfter of 5s. It notices the recovery within 5s,
    after 66 failed calls.
  - `backoff` returns the error, so its wait doubles from 5ms. It makes few calls,
    but keeps waiting for more than 5m after the recovery.
  - `fast-slow` waits 1s for the first five retries, and 30s after that.
  - `breaker` is `steady` with a circuit breaker. The breaker opens after five
    failures, sets the condition to Degraded, and allows one call per minute. Only
    ten calls fail, and it notices the recovery about 40s late.

  ## The fix
  Every retry policy trades calls for delay, so choose the longest delay that you
  can accept. Backoff applies to each object separately, but a circuit breaker
  applies to the whole process. With a thousand clusters, it still makes a total
  of one call per minute.

  ## In the real world
  controller-runtime provides the backoff, and client-go provides the fast/slow
  rate limiter. Neither has a circuit breaker. The breaker's state is in memory,
  so a restart closes it.

  ## Next
  `dependencies`: a controller creates objects that have their own controllers.
duration: 14m
signal: outOfSync

cluster:
  replicas: 3

controllers:
  - {name: steady, type: provisioner, resync: off, retryAfter: 5s}
  - {name: backoff, type: provisioner, resync: off}
  - {name: fast-slow, type: provisioner, resync: off, backoff: {base: 1s, fast: 5, max: 30s}}
  - {name: breaker, type: provisioner, resync: off, retryAfter: 5s, breaker: {failures: 5, cooldown: 1m}}

timeline:
  - at: 10s
    name: outage
    failCalls: {kind: Cloud, error: ServiceUnavailable, for: 5m35s}
  - at: 10s
    set: {replicas: 5}
  - at: 5m45s
    note: The cloud API is available again.

expect:
  # Each attempt is a 200ms call and a 5s wait: 335s / 5.205s, plus one attempt that its
  # own status write triggers.
  steady: {cloudErrors: 66, driftTime: {atLeast: 5m35s, atMost: 5m41s}, violates: []}
  # The 17th failure comes after 5ms × (2¹⁶ − 1), which is 328s. The next wait is
  # equally long.
  backoff: {cloudErrors: 17, driftTime: {atLeast: 655s, atMost: 660s}, violates: []}
  # There are six failures in the first 6s, and then one every 30.2s.
  fast-slow: {cloudErrors: 16, driftTime: {atLeast: 5m35s, atMost: 6m6s}, violates: []}
  # Five calls fail in 16s, and then five trial calls a minute apart. The sixth trial
  # succeeds.
  breaker: {cloudErrors: 10, driftTime: {atLeast: 6m16s, atMost: 6m19s}, violates: []}

try:
  - set: controllers.breaker.breaker.cooldown=5m
    note: The breaker makes four fewer calls, and recovers four minutes later.

figure:
  highlight: breaker

sliders:
  - label: Length of the outage
    vary: timeline.outage.failCalls.for=35s..8m:30s
  - label: Breaker cooldown
    vary: controllers.breaker.breaker.cooldown=10s,30s,1m,2m,5m
  - label: Failures that open the breaker
    vary: controllers.breaker.breaker.failures=1..10
