title: Tolerance and a stabilization window prevent flapping
chapter: How much
lesson: |
  ## The question
  The CPU metric is slightly noisy, and the load comes in bursts. The autoscaler
  ignores an error of under 10% (its tolerance), and scales down only to its
  highest recommendation of the last 5 minutes (its stabilization window). What
  does each setting prevent?

  ## What to watch
  The bursts come between 10m and 32m.

  - `neither` follows the noise for the whole hour. It removes Pods after each
    burst, so the next burst overloads it.
  - `tolerance` ignores most of the noise. But a burst is a large error, so it
    still scales up and down (flaps) with each one.
  - `window` keeps its Pods between bursts, so only the first burst overloads it.
    It uses more replica-hours. It also follows the peaks of the noise, and ends
    one Pod too high. With no tolerance that counts as an error, so it gets a ✗.
  - `both` is the default. It can settle up to 10% away from the count that is
    needed.

  ## The fix
  Set the tolerance larger than the noise, and the stabilization window longer
  than the gap between bursts. The tolerance makes the replica count less precise,
  and the window keeps idle Pods running.

  ## In the real world
  The settings are `tolerance` and `stabilizationWindowSeconds`, under `behavior`.
  People often set the window to 0 to save money, and get higher latency as a
  result.

  ## Next
  `hpa-vs-pid`: would a PID controller do better?
duration: 1h

cluster: {replicas: 8}
plant: {podStart: 20s}
traffic: {rate: 390/s, capacity: 100/s}
sensors: {cpu: {noise: 6}}

x-hpa: &hpa {type: hpa, target: 50%}
controllers:
  - {name: neither, <<: *hpa, tolerance: 0, window: off}
  - {name: tolerance, <<: *hpa, window: off}
  - {name: window, <<: *hpa, tolerance: 0}
  - {name: both, <<: *hpa}

timeline:
  - {at: 10m, every: 4m, until: 30m, name: burst, changeTraffic: {rate: 900/s, for: 90s}}

# There are six bursts. A burst overloads 8 Pods for one reconcile period plus the Pod
# start time, about 35s. Following a burst takes two scale-ups and one scale-down.
objectives:
  timeOverloaded: {atMost: 1m}

expect:
  neither: {rescales: {atLeast: 50}, timeOverloaded: {atLeast: 3m}, replicaHours: {atMost: 10}}
  tolerance: {rescales: {atLeast: 12, atMost: 40}, timeOverloaded: {atLeast: 3m}}
  window: {timeOverloaded: {atMost: 40s}, replicaHours: {atLeast: 12}}
  both: {rescales: {atMost: 6}, timeOverloaded: {atMost: 40s}, replicaHours: {atLeast: 12}, violates: []}

try:
  - set: timeline.burst.every=8m
    note: If the gaps are longer than the window, you pay for idle Pods and each burst still overloads them.

figure:
  lanes: [neither, both]

sliders:
  - label: Metric noise
    vary: sensors.cpu.noise=0..12
  - label: Time between bursts
    vary: timeline.burst.every=2m..10m:1m
