title: Stop calling what is down, and be late to see it return
chapter: The world outside
lesson: |
  ## The question
  The cloud is down from 10s to 5m45s, and at 10s the spec asks for a larger
  balancer. Every call in that time is wasted, and adds to the provider's trouble.
  How many does the controller make, and how soon does it see the repair?

  ## What to watch
  - `steady` returns RequeueAfter of 5s. It sees the repair within that, after
    66 wasted calls.
  - `backoff` returns the error, and its waits double from 5ms. It makes few
    calls, and sleeps on for over 5m after the repair.
  - `fast-slow` waits 1s five times, and 30s from then on.
  - `breaker` is `steady` with a circuit breaker. That opens after five failures,
    sets the condition to Degraded, and lets one call through each minute. It
    spares all but ten calls, and is some 40s late.

  ## The fix
  Each way trades calls for delay, so choose the longest wait that you can accept.
  A backoff belongs to one key, and a breaker to the whole process: with a
  thousand clusters it still makes one call a minute.

  ## In the real world
  controller-runtime has the backoff, and client-go the fast/slow limiter. Neither
  has a breaker. It is kept in memory, so a restart closes it.

  ## Next
  `dependencies`: a controller whose children have controllers of their own.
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
    note: The cloud is back.

expect:
  # A round is a call of 200ms and a wait of 5s: 335s / 5.205s, and one that its own status write wakes.
  steady: {cloudErrors: 66, driftTime: {atLeast: 5m35s, atMost: 5m41s}, violates: []}
  # The 17th failure comes after 5ms × (2¹⁶ − 1), which is 328s, and earns as long again.
  backoff: {cloudErrors: 17, driftTime: {atLeast: 655s, atMost: 660s}, violates: []}
  # Six failures by 6s, and one in each 30.2s from then on.
  fast-slow: {cloudErrors: 16, driftTime: {atLeast: 5m35s, atMost: 6m6s}, violates: []}
  # Five failures in 16s, five trials a minute apart, and the sixth is answered.
  breaker: {cloudErrors: 10, driftTime: {atLeast: 6m16s, atMost: 6m19s}, violates: []}

try:
  - set: controllers.breaker.breaker.cooldown=5m
    note: Four calls fewer, and four minutes later.

sliders:
  - label: Length of the outage
    vary: timeline.outage.failCalls.for=35s..8m:30s
  - label: Breaker cooldown
    vary: controllers.breaker.breaker.cooldown=10s,30s,1m,2m,5m
  - label: Failures that open the breaker
    vary: controllers.breaker.breaker.failures=1..10
