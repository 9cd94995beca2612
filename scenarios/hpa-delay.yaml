title: Acting every 15s on an old average
chapter: How much
lesson: |
  ## The question
  The autoscaler multiplies the Pods that it has by their CPU over its target.
  What if the count is of now, and the CPU is an average of the last 10 minutes?

  ## What to watch
  At 5m the load nearly triples. `fresh` is out of overload in 35s. `10m-average`
  must wait for its average to creep up, and takes six minutes.

  At 40m the load falls, and 8 Pods would do. `fresh` waits out the 5 minutes of
  its stabilisation window, and goes to 8. `10m-average` takes Pods away, and
  15s later sees much the same low average. It multiplies the smaller count by
  that, and takes more away. By correcting one error many times over, it gets
  down to half of what is needed.

  ## The fix
  Average over no more than a pass or two, and leave the smoothing to the
  stabilisation window, which remembers counts and so cannot compound. If the
  metric must be slow, limit the rate to match. `rate-limited` sheds a Pod every
  two minutes, which spares it the dip, though not the slow start.

  ## In the real world
  A Prometheus adapter that serves `rate(...[10m])` does this. The lesson is
  modelled on kubernetes/kubernetes#85206.

  ## Next
  `hpa-flapping`: a fresh metric is a noisy one. What keeps the autoscaler calm?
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

# 1400/s at 50% of 100/s needs 28 Pods, and 380/s needs 8. A Pod's CPU reads at
# most 100%, twice the target, so it takes two passes to get from 10 to 28.
expect:
  fresh: {replicas.peak: 28, replicas.trough: 8, rescales: 3, timeOverloaded: {atMost: 40s}}
  10m-average: {replicas.trough: {atMost: 5}, rescales: {atLeast: 20}, timeOverloaded: {atLeast: 4m}, violates: [at-least-6-pods]}
  rate-limited: {replicas.trough: {atLeast: 7}, timeOverloaded: {atLeast: 4m}}

try:
  - set: controllers.10m-average.override.sensors.cpu.window=1m
    note: An average that is shorter than the stabilisation window does little harm.

sliders:
  - label: Averaging window of 10m-average
    vary: controllers.10m-average.override.sensors.cpu.window=15s,30s,1m,2m,5m,10m,15m
  - label: Pod start time
    vary: plant.podStart=10s..2m:10s
