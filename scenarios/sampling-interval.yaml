title: How often to look
chapter: How much
lesson: |
  ## The question
  The plant answers in about 10s. At 1m5s something leans on it for 10s. The
  gains are the same in each lane: how often must the controller look?

  ## What to watch
  `every-20s` looks at 1m and at 1m20s. The disturbance comes and goes between
  the two, with nothing to oppose it, and the controller then answers what is
  left of it too late and too hard. `every-1s` meets it as it happens.
  `every-50ms` does twenty times the work for much the same curve.

  ## The fix
  Look ten to twenty times in the time that the loop should take to respond. A
  period costs half its length in dead time, so past that point the plant's own
  lag is all that is left to wait for.

  ## In the real world
  The HorizontalPodAutoscaler looks every 15s, so a spike of 10s is over before it
  can act. Polling the API server faster than Pods can start buys only load.

  ## Next
  `hpa-delay`: dead time again, in the autoscaler that your cluster runs.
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

# Unopposed, a push of 1 for one time constant takes the output to 1 − 1/e. With
# no delay at all, these gains would hold it to 2(1/√e − 1/e), which is 0.477.
objectives:
  output.iae: {atMost: 12}

expect:
  every-20s: {output.peak: {atLeast: 0.632, atMost: 0.6322}, reconciles: 13}
  every-1s: {output.peak: {atLeast: 0.477, atMost: 0.51}, reconciles: 241}
  every-50ms: {output.peak: {atLeast: 0.477, atMost: 0.51}, reconciles: 4801}

try:
  - set: timeline.push.at=1m15s
    note: A slow loop's luck depends on when the trouble comes.

sliders:
  - label: Period of every-20s
    vary: controllers.every-20s.period=1s,2s,5s,10s,20s,30s
  - label: When the disturbance comes
    vary: timeline.push.at=61s..80s:1s
