title: How often should a controller measure?
chapter: How much
lesson: |
  ## The question
  A system takes about 10s to respond, and a disturbance acts on it for 10s. Three
  controllers have the same gains, but measure every 20s, every second and every
  50ms. How often is enough?

  ## What to watch
  The disturbance starts at 1m5s. `every-20s` measures at 1m and at 1m20s. The
  disturbance starts and ends between these measurements, so nothing opposes it.
  The controller then corrects the remaining error too late and too strongly.
  `every-1s` corrects the disturbance while it happens. `every-50ms` does twenty
  times as much work for almost the same result.

  ## The fix
  Measure ten to twenty times within the response time that you want. Sampling
  adds a delay of half its period. At that rate the delay is small compared with
  the system's own lag, so measuring more often gains little.

  ## In the real world
  The HorizontalPodAutoscaler measures every 15s, so a 10s spike is over before it
  can act. Polling the API server faster than Pods can start only adds load.

  ## Next
  `hpa-delay`: how dead time affects the Kubernetes autoscaler.
duration: 4m
measureFrom: 1m

plant:
  linear: {num: [1], den: [10, 1], delay: 1s}

x-gains: &gains {type: pid, kp: 0.5, ki: 0.05}
controllers:
  - {name: every-20s, <<: *gains, period: 20s}
  - {name: every-1s, <<: *gains, period: 1s}
  - {name: every-50ms, <<: *gains, period: 50ms}

timeline:
  - at: 1m5s
    name: push
    disturb: {by: 1, for: 10s}

# Without control, a disturbance of 1 for one time constant takes the output to 1 − 1/e.
# With no delay, these gains would limit it to 2(1/√e − 1/e), which is 0.477.
objectives:
  output.iae: {atMost: 12}

expect:
  every-20s: {output.peak: {atLeast: 0.632, atMost: 0.6322}, reconciles: 13}
  every-1s: {output.peak: {atLeast: 0.477, atMost: 0.51}, reconciles: 241}
  every-50ms: {output.peak: {atLeast: 0.477, atMost: 0.51}, reconciles: 4801}

try:
  - set: timeline.push.at=1m15s
    note: With a long period, the result depends on when the disturbance starts.

sliders:
  - label: Period of every-20s
    vary: controllers.every-20s.period=1s,2s,5s,10s,20s,30s
  - label: When the disturbance starts
    vary: timeline.push.at=61s..80s:1s
