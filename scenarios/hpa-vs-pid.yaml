title: The CPU target matters more than the scaling algorithm
chapter: How much
lesson: |
  ## The question
  During one day, the load rises to six times its lowest level at noon, and there
  are also two spikes. Enough Pods for the highest load would be idle for most of
  the day. How much does each way of scaling save, and how much overload does it
  risk?

  ## What to watch
  Compare `timeOverloaded` with `replicaHours`.

  - `fixed` has enough Pods for the largest spike, at high CPU usage. It is never
    overloaded, but costs more than twice as much.
  - `hpa` and `pid` have the same 60% target, and cost the same. The autoscaler
    goes directly to the count that the CPU ratio implies. The PI loop gets there
    in small steps, and rescales five times as often, because it has no tolerance
    and no stabilization window.
  - `hpa-80` uses the same algorithm as `hpa`, with less spare capacity. It costs
    a quarter less, and is overloaded for more than twice as long.

  ## The fix
  Choose the CPU target carefully, because it matters more than the algorithm.
  Feedback cannot act before it measures an error, so only spare capacity can
  serve the first minute of a spike.

  ## In the real world
  Choose the target from how much the load can rise while a Pod starts. If you can
  predict a peak, raise `minReplicas` before it. This is called feedforward
  control.

  ## Next
  `cascade`: the autoscaler only sets a number. Other loops must create the Pods.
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

# The load averages 700/s, which needs 280 replica-hours at 60%, and 210 at 80%. The
# spikes and the rounding to whole Pods add a few percent.
expect:
  fixed: {timeOverloaded: 0s, replicaHours: 672}
  hpa: {replicaHours: {atLeast: 275, atMost: 305}, timeOverloaded: {atMost: 3m}, rescales: {atMost: 40}}
  hpa-80: {replicaHours: {atLeast: 205, atMost: 230}, timeOverloaded: {atLeast: 5m}}
  pid: {replicaHours: {atLeast: 275, atMost: 305}, timeOverloaded: {atMost: 4m}, rescales: {atLeast: 100}}

try:
  - set: plant.podStart=3m
    note: Slower Pod starts make each overload longer, and the PI gains no longer suit the plant.

figure:
  kind: compare
  metrics: [timeOverloaded, replicaHours, rescales]

sliders:
  - label: CPU target of hpa
    vary: controllers.hpa.target=40%..90%:5%
  - label: Integral gain of pid
    vary: controllers.pid.ki=0.002..0.016:0.002
