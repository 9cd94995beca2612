title: What the status cannot show, no controller can correct
chapter: How much
lesson: |
  ## The question
  A server's memory is a cache, which a controller sizes, and a heap, which it
  does not control. The total should be 1Gi. The samples are late and noisy. What
  should the status report?

  ## What to watch
  A status is an estimate of the state. Compare each lane's measured output with
  its true output.

  - `cache-only` measures only the cache. It has the best possible filter, and its
    status says that all is well. But the heap never shows in a sample, so the
    total stays too high. The plant is not observable.
  - `raw` reports the latest sample of the total, and the controller acts on the
    noise. The total keeps leaving its 2% band.
  - `averaged` reports the mean of 20 samples. That is smooth, but 10s older, so
    the loop overshoots.
  - `filtered` has a Kalman filter. It predicts the state from the controller's own
    actions, and lets each sample correct it a little. It is smooth and not late.

  ## The fix
  First measure something that every important state affects.
  `loopsim analyze observability` names the state that is hidden. Then reduce the
  noise with a model, and not with a longer average.

  ## In the real world
  A Pod can be Ready while its replica is hours behind, and the size of the tables
  says nothing about the WAL on the same disk. No reconcile can correct what its
  inputs do not contain. The `operator` has such a filter for its disks: with
  `forecast`, it estimates the fill rate and expands a disk before it is too late.

  ## Next
  `conflict`: several controllers write to the same object.
duration: 4m

plant:
  linear:
    states: [cache, heap]
    a: [[-0.05, 0], [0, 0]]   # the cache follows the control with a lag of 20s
    b: [0.05, 0]
    c: [1, 1]
    initial: [0, 0.3]
    noise: {covariance: [[1.0e-8, 0], [0, 1.0e-7]]}
sensors:
  output: {period: 1s, delay: 2s, noise: 0.05}

x-gains: &gains {type: pid, kp: 2, ki: 0.1}
controllers:
  - {name: cache-only, <<: *gains, override: {plant: {linear: {measured: [1, 0]}}, sensors: {output: {filter: kalman}}}}
  - {name: raw, <<: *gains}
  - {name: averaged, <<: *gains, override: {sensors: {output: {filter: {average: 20s}}}}}
  - {name: filtered, <<: *gains, override: {sensors: {output: {filter: kalman}}}}

timeline:
  - {at: 0s, set: {target: 1}}

objectives:
  output.settlingTime: {atMost: 1m30s}

figure: {layout: panels, highlight: all}

expect:
  cache-only: {output.final: {atLeast: 1.25, atMost: 1.35}, violates: [converges]}
  # The output's noise has a standard deviation of about 0.012, and the band is 0.014.
  raw: {output.overshoot: {atMost: 10}, output.settlingTime: {atLeast: 2m}}
  averaged: {output.overshoot: {atLeast: 30}}
  filtered: {output.overshoot: {atMost: 5}, output.settlingTime: {atMost: 1m30s}, violates: []}

try:
  - set: sensors.output.noise=0.01
    note: With little noise, the raw sample is good enough, and the average only does harm.

sliders:
  - label: Noise of the sensor
    vary: sensors.output.noise=0.01..0.1:0.01
  - label: Length of the average
    vary: controllers.averaged.override.sensors.output.filter.average=2s..30s:2s
