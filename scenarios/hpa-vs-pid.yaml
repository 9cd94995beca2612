title: "One day's load: overload against replica-hours"
chapter: How much
lesson: |
  ## The question
  The load rises sixfold toward noon, and two spikes come on top. Enough Pods for
  the worst of it would be idle for most of the day. What does each way of
  following the load save, and what does it risk?

  ## What to watch
  Read `timeOverloaded` against `replicaHours`.

  - `fixed` has enough for the spike, if they run hot. It is never overloaded,
    at over twice the cost.
  - `hpa` and `pid` aim at the same 60%, and cost the same. The autoscaler jumps
    to the count that the ratio implies. The PI loop walks there, and moves five
    times as often, since it has no tolerance and no window.
  - `hpa-80` has the same rule as `hpa`, with less headroom. It is a quarter
    cheaper, and overloaded for over twice as long.

  ## The fix
  The target matters more than the algorithm. No feedback can act before the
  error shows, so only headroom serves a spike's first minute.

  ## In the real world
  Choose the target from how far the load can jump in one start-up time. For a
  peak that you can foresee, raise `minReplicas` beforehand: that is feedforward.

  ## Next
  `cascade`: the autoscaler only sets a number. Other loops must make it so.
duration: 24h

cluster: {replicas: 4}
plant: {podStart: 30s}
traffic: {rate: 200/s, capacity: 100/s}

controllers:
  - {name: fixed, type: cached, guard: expectations, resync: off, override: {cluster: {replicas: 28}}}
  - {name: hpa, type: hpa, target: 60%}
  - {name: hpa-80, type: hpa, target: 80%}
  - {name: pid, type: pid, target: 60%, kp: 0.2, ki: 0.008, period: 15s, deadband: 0.5, limits: {min: 2, max: 100}}

timeline:
  - {at: 0s, waveTraffic: {peak: 1200/s, period: 24h}}
  - {at: 9h, name: morning, changeTraffic: {rate: 2200/s, for: 20m}}
  - {at: 20h, name: evening, changeTraffic: {rate: 1500/s, for: 10m}}

# The wave averages 700/s, which at 60% is 280 replica-hours, and at 80% is 210.
# The spikes and whole Pods add a few percent.
expect:
  fixed: {timeOverloaded: 0s, replicaHours: 672}
  hpa: {replicaHours: {atLeast: 275, atMost: 305}, timeOverloaded: {atMost: 3m}, rescales: {atMost: 40}}
  hpa-80: {replicaHours: {atLeast: 205, atMost: 230}, timeOverloaded: {atLeast: 5m}}
  pid: {replicaHours: {atLeast: 275, atMost: 305}, timeOverloaded: {atMost: 4m}, rescales: {atLeast: 100}}

try:
  - set: plant.podStart=3m
    note: Slow starts lengthen each overload, and the PI loop no longer suits its plant.

sliders:
  - label: CPU target of hpa
    vary: controllers.hpa.target=40%..90%:5%
  - label: Integral gain of pid
    vary: controllers.pid.ki=0.002..0.016:0.002
