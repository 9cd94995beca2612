title: Delayed measurements make a controller overshoot
chapter: Timing
lesson: |
  ## The question
  Counting only the ready Pods seems like the careful choice. But a Pod takes 5s
  to start, and the monitoring system reports it even later. What does the
  controller do in the meantime?

  ## What to watch
  Every 5s, a measurement says that 1 Pod is ready and 3 are desired, so the
  controller creates 2 more. It continues until the first new Pods appear in a
  measurement, so each 5s of delay adds 2 Pods to the peak. Even `delay-0s`
  overshoots, because the Pods take time to start. `existing` counts a Pod as soon
  as it is created, and does not overshoot.

  ## The fix
  Count the Pods that are still starting, or wait longer than the delay between
  actions. This delay is called dead time: the controller keeps acting because it
  cannot yet see the effect of its earlier actions.

  ## In the real world
  A ReplicaSet counts Pending Pods for this reason. An autoscaler cannot avoid the
  delay, because load can only be measured after it happens. This lesson is based
  on github.com/kubernetes/kubernetes/issues/85206, where an autoscaler acted
  every 15s on a 10-minute average.

  ## Next
  `disk-fill`: back to the database, where a missed event causes an outage.
duration: 1m30s

cluster:
  replicas: 1
sensors:
  ready: {period: 5s}

controllers:
  - {name: existing, type: level}
  - {name: delay-0s, type: level, counts: ready}
  - name: delay-10s
    type: level
    counts: ready
    override: {sensors: {ready: {delay: 10s}}}
  - name: delay-20s
    type: level
    counts: ready
    override: {sensors: {ready: {delay: 20s}}}

timeline:
  # This is after the sample at 25s, when even the slowest sensor has begun to report.
  - at: 26s
    set: {replicas: 3}

# The Pods are ready at 31.1s, and the sample at 35s is the first to show it. The edit,
# the sample at 30s and each sample that is still delayed create 2 Pods each.
expect:
  existing: {replicas.peak: 3, violates: []}
  delay-0s: {replicas.peak: 5, replicas.final: 3}
  delay-10s: {replicas.peak: 9, replicas.final: 3}
  delay-20s: {replicas.peak: 13, replicas.final: 3}

try:
  - set: sensors.ready.period=30s
    note: If the period is longer than the delay, the peak no longer grows with the delay.

figure:
  layout: panels

sliders:
  - label: Sensor period
    vary: sensors.ready.period=1s..30s:1s
  - label: Sensor delay of delay-20s
    vary: controllers.delay-20s.override.sensors.ready.delay=0s..30s:2s
  - label: Pod start time
    vary: plant.podStart=1s..15s:1s
