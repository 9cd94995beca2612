title: Old news makes a loop overshoot
chapter: Timing
lesson: |
  ## The question
  It seems careful to count only the Pods that are ready. But a Pod takes 5s to
  start, and the monitoring takes longer still to say so. What does the
  controller do in the meantime?

  ## What to watch
  Every 5s a sample says "1 ready, 3 wanted", and the controller orders 2 more.
  It goes on until the first Pods show up in a sample, so each 5s of delay adds
  2 Pods to the peak. Even `delay-0s` overshoots, from the start-up time alone.
  `existing` counts a Pod from the moment that it is created, and is exact.

  ## The fix
  This is dead time: the loop pushes on because it cannot yet see what it has
  done. Count what is on its way, or act less often than the delay.

  ## In the real world
  A ReplicaSet counts Pending Pods for just this reason. An autoscaler cannot
  escape the delay, since load is only known afterwards. Modelled on
  github.com/kubernetes/kubernetes/issues/85206, where one acted every 15s on a
  10-minute average.

  ## Next
  `disk-fill`: back to the database, where a missed event costs an outage.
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
  # After the sample at 25s, by when even the slowest sensor is delivering.
  - at: 26s
    set: {replicas: 3}

# The Pods are ready at 31.1s, which the sample at 35s is the first to show. So
# the edit and the sample at 30s order 2 each, and so does each one in flight.
expect:
  existing: {replicas.peak: 3, violates: []}
  delay-0s: {replicas.peak: 5, replicas.final: 3}
  delay-10s: {replicas.peak: 9, replicas.final: 3}
  delay-20s: {replicas.peak: 13, replicas.final: 3}

try:
  - set: sensors.ready.period=30s
    note: Act less often than the news takes to arrive, and the peak stops growing with the delay.

sliders:
  - label: Sensor period
    vary: sensors.ready.period=1s..30s:1s
  - label: Sensor delay of delay-20s
    vary: controllers.delay-20s.override.sensors.ready.delay=0s..30s:2s
  - label: Pod start time
    vary: plant.podStart=1s..15s:1s
