title: An outer loop must be slower than its inner loop
chapter: How much
lesson: |
  ## The question
  An autoscaler sets the replica count. The operator then creates a Pod and a
  volume for each replica, the kubelet starts the Pod, and Postgres copies the
  primary before it serves reads. What happens to the autoscaler if these inner
  loops are slow?

  ## What to watch
  Each loop is the actuator of the loop above it. The load doubles, and 6
  instances are needed.

  - In `fast-inner`, the database is 1Gi, and a new standby serves reads within
    seconds.
  - In `slow-inner`, the database is 40Gi, and the outer loop has the same gain.
    It sees no effect, so it keeps adding replicas. It has requested far too many
    by the time the first ones are ready.
  - `slower-outer` has one eighth of the gain, which gives the inner loop enough
    time.
  - `hpa` multiplies only the Pods that it can measure, so it does not request
    more Pods while the new ones are still starting.

  ## The fix
  Make the outer loop several times slower than the inner loop, or make it count
  the replicas that it has already requested.

  `loopsim analyze cascade` shows the stability margin of each lane.

  ## In the real world
  The inner loop gets slower as the data grows, so gains that were safe at launch
  can overshoot a year later. A Pod that must wait for a new node causes the same
  problem.

  ## Next
  `smith-predictor`: a controller counts what it has already requested.
duration: 1h30m

cluster: {replicas: 3, storage: 100Gi}
plant: {initial: {diskUsed: 1Gi}}
traffic: {rate: 150/s, capacity: 100/s, limit: 200%}

x-outer: &outer {type: pid, target: 50%, period: 15s, deadband: 0.5, limits: {min: 2, max: 30}, alongside: [operator]}
x-large: &large {plant: {initial: {diskUsed: 40Gi}}}
controllers:
  - {name: fast-inner, <<: *outer, ki: 0.008}
  - {name: slow-inner, <<: *outer, ki: 0.008, override: *large}
  - {name: slower-outer, <<: *outer, ki: 0.001, override: *large}
  - {name: hpa, type: hpa, target: 50%, override: *large}

invariants:
  - {name: at-most-8-pods, signal: replicas, atMost: 8}

timeline:
  - {at: 5m, changeTraffic: 300/s}

# Until a new standby serves reads, the error stays at 3 Pods, and the integral adds 3 ×
# 0.008 per second. That is 10 Pods in the 7 minutes that it takes to copy 40Gi.
expect:
  fast-inner: {replicas.peak: 6, violates: []}
  slow-inner: {replicas.peak: {atLeast: 12}, replicas.final: 6, violates: [at-most-8-pods]}
  slower-outer: {replicas.peak: 6, violates: []}
  hpa: {replicas.peak: 6, rescales: 1}

try:
  - set: controllers.slow-inner.override.plant.initial.diskUsed=10Gi
    note: With less data to copy, the inner loop is faster and the overshoot is smaller.

sliders:
  - label: Integral gain of slow-inner
    vary: controllers.slow-inner.ki=0.001..0.01:0.001
  - label: Data to copy in slow-inner
    vary: controllers.slow-inner.override.plant.initial.diskUsed=1Gi,5Gi,10Gi,20Gi,40Gi,60Gi
