title: A long CPU average makes the autoscaler overcorrect
chapter: How much
lesson: |
  ## The question
  Every 15s, the autoscaler multiplies the number of Pods by the ratio of their
  CPU usage to the target. What if the Pod count is current, but CPU is a
  10-minute average?

  ## What to watch
  At 5m the load nearly triples. `fresh` ends the overload in 35s. `10m-average`
  must wait for its average to rise, and takes six minutes.

  At 40m the load falls, and 8 Pods would be enough. `fresh` waits for its
  5-minute stabilization window, and scales to 8. `10m-average` removes Pods, and
  15s later sees almost the same low average. It multiplies the smaller count by
  the same ratio, and removes more. Because it corrects the same error many times,
  it scales down to half of the Pods that are needed.

  ## The fix
  Average the metric over only one or two autoscaler periods. Use the
  stabilization window for smoothing: it remembers replica counts, so it does not
  repeat a correction. If the metric must be slow, limit the scaling rate to
  match.

  `rate-limited` removes one Pod every two minutes. That prevents the drop, but
  its scale-up is still slow.

  ## In the real world
  A Prometheus adapter that serves `rate(...[10m])` causes this problem. This
  lesson is based on kubernetes/kubernetes#85206.

  ## Next
  `hpa-flapping`: a metric with a short average is noisy. What keeps the replica
  count stable?
duration: 2h

cluster: {replicas: 10}
plant: {podStart: 20s}
traffic: {rate: 500/s, capacity: 100/s}

x-hpa: &hpa {type: hpa, target: 50%, maxReplicas: 60}
x-slow: &slow {sensors: {cpu: {window: 10m}}}
controllers:
  - {name: fresh, <<: *hpa}
  - {name: 10m-average, <<: *hpa, override: *slow}
  - name: rate-limited
    <<: *hpa
    override: *slow
    behavior:
      scaleDown:
        policies: [{type: Pods, value: 1, periodSeconds: 120}]

invariants:
  - {name: at-least-6-pods, signal: replicas, atLeast: 6}

timeline:
  - {at: 5m, name: rush, changeTraffic: 1400/s}
  - {at: 40m, name: lull, changeTraffic: 380/s}

# 1400/s at 50% of 100/s needs 28 Pods, and 380/s needs 8. A Pod's CPU is at most 100%,
# twice the target, so it takes two reconciles to get from 10 to 28.
expect:
  fresh: {replicas.peak: 28, replicas.trough: 8, rescales: 3, timeOverloaded: {atMost: 40s}}
  10m-average: {replicas.trough: {atMost: 5}, rescales: {atLeast: 20}, timeOverloaded: {atLeast: 4m}, violates: [at-least-6-pods]}
  rate-limited: {replicas.trough: {atLeast: 7}, timeOverloaded: {atLeast: 4m}}

try:
  - set: controllers.10m-average.override.sensors.cpu.window=1m
    note: An average that is shorter than the stabilization window does little harm.

sliders:
  - label: Averaging window of 10m-average
    vary: controllers.10m-average.override.sensors.cpu.window=15s,30s,1m,2m,5m,10m,15m
  - label: Pod start time
    vary: plant.podStart=10s..2m:10s
