title: What the tolerance and the window buy
chapter: How much
lesson: |
  ## The question
  The metric is a little noisy, and from 10m to 32m the load comes in bursts. The
  autoscaler has two brakes: it ignores an error of under 10%, and it scales down
  only to the highest count that it has wanted in the last 5 minutes. What does
  each one do?

  ## What to watch
  - `neither` chases the noise all hour, and sheds its Pods after each burst, so
    it meets the next one overloaded.
  - `tolerance` is deaf to most of the noise. A burst is no small error, though,
    and it flaps with each.
  - `window` holds its Pods from one burst to the next, and is overloaded only
    by the first. It pays in replica-hours, and rests on the noise's peaks, a
    Pod too high. With no tolerance, that earns its ✗.
  - `both` is the default. It may rest up to 10% from what is needed.

  ## The fix
  Set the tolerance above the noise, and the window above the gap between bursts.
  The one costs precision, and the other idle Pods.

  ## In the real world
  They are `tolerance` and `stabilizationWindowSeconds` under `behavior`. A window
  of 0 is often set to save money, and the bill then comes as latency.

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

# There are six bursts. One that finds 8 Pods overloads them for a pass and a
# start, about 35s. To follow each takes two moves up and one down.
objectives:
  timeOverloaded: {atMost: 1m}

expect:
  neither: {rescales: {atLeast: 50}, timeOverloaded: {atLeast: 3m}, replicaHours: {atMost: 10}}
  tolerance: {rescales: {atLeast: 12, atMost: 40}, timeOverloaded: {atLeast: 3m}}
  window: {timeOverloaded: {atMost: 40s}, replicaHours: {atLeast: 12}}
  both: {rescales: {atMost: 6}, timeOverloaded: {atMost: 40s}, replicaHours: {atLeast: 12}, violates: []}

try:
  - set: timeline.burst.every=8m
    note: With gaps longer than the window, it pays for the Pods and is overloaded all the same.

sliders:
  - label: Metric noise
    vary: sensors.cpu.noise=0..12
  - label: Time between bursts
    vary: timeline.burst.every=2m..10m:1m
