title: The inner loop must be the faster
chapter: How much
lesson: |
  ## The question
  An autoscaler sets the replicas. The operator makes a Pod and a volume for
  each, the kubelet starts it, and Postgres copies the primary before it serves a
  read. Each loop is the actuator of the one above. What if the one below is slow?

  ## What to watch
  The load doubles, and 6 instances are needed.

  - In `fast-inner` the database is 1Gi, and a new standby serves in seconds.
  - In `slow-inner` it is 40Gi. The outer loop has the same gain. It sees no
    effect, so it goes on adding, and has ordered far too many when the first arrive.
  - `slower-outer` has an eighth of the gain, and gives the inner loop time.
  - `hpa` multiplies only the Pods that it can measure, so it does not order
    again what is already on its way.

  ## The fix
  Make the outer loop several times slower than the inner one, or have it count
  what it has already ordered. `loopsim analyze cascade` shows each one's margin.

  ## In the real world
  An inner loop grows slower with the data, so gains that were safe at launch
  overshoot a year later. A Pod that must wait for a new node is the same case.

  ## Next
  `conflict`: several loops, writing one object.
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

# While no new standby serves, the error stays at 3 Pods, and the integral adds
# 3 × 0.008 a second: 10 Pods in the 7 minutes that a copy of 40Gi takes.
expect:
  fast-inner: {replicas.peak: 6, violates: []}
  slow-inner: {replicas.peak: {atLeast: 12}, replicas.final: 6, violates: [at-most-8-pods]}
  slower-outer: {replicas.peak: 6, violates: []}
  hpa: {replicas.peak: 6, rescales: 1}

try:
  - set: controllers.slow-inner.override.plant.initial.diskUsed=10Gi
    note: The overshoot follows the inner loop's lag.

sliders:
  - label: Integral gain of slow-inner
    vary: controllers.slow-inner.ki=0.001..0.01:0.001
  - label: Data to copy in slow-inner
    vary: controllers.slow-inner.override.plant.initial.diskUsed=1Gi,5Gi,10Gi,20Gi,40Gi,60Gi
