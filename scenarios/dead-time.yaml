title: A longer measurement delay makes a stable loop unstable
chapter: How much
lesson: |
  ## The question
  Three loops have the same controller and control the same system. Only the delay
  of their measurements differs: 2s, 10s or 17s. How much delay can a loop
  tolerate?

  ## What to watch
  A delay does not make any signal larger. It makes the controller correct an
  error that is already gone. At some frequency, the correction comes half a cycle
  late, and increases the oscillation that it should reduce. `prompt` settles,
  `late` oscillates before it settles, and the oscillation of `too-late` grows
  without limit.

  Here the controller and the plant together integrate the error, with a gain of
  0.1 per second. Integration lags by a quarter of a cycle, so the loop is
  unstable when the delay adds another quarter. At 0.1 rad/s that is 15.7s, and
  sampling uses a little of it. `loopsim analyze dead-time` measures how much more
  delay each lane can tolerate.

  ## The fix
  Shorten the delay, or lower the gain. A control loop cannot respond faster than
  its measurements arrive.

  ## In the real world
  Scrape intervals, averaging windows, queues and start-up times are all dead
  time, and they add up. Each of them is usually longer in production than in the
  test cluster where the loop was tuned.

  ## Next
  `windup`: the measurements are on time, but the actuator has a limit.
duration: 6m

plant:
  linear: {num: [1], den: [20, 1]}

x-gains: &gains {type: pid, kp: 2, ki: 0.1, period: 500ms}
controllers:
  - {name: prompt, <<: *gains, override: {sensors: {output: {delay: 2s}}}}
  - {name: late, <<: *gains, override: {sensors: {output: {delay: 10s}}}}
  - {name: too-late, <<: *gains, override: {sensors: {output: {delay: 17s}}}}

timeline:
  - at: 10s
    set: {target: 1}

# With a gain of k/s and a delay d, there is no overshoot while k·d < 1/e. The overshoot
# is about 50% at k·d = 1, and the loop is unstable above π/2.
objectives:
  output.overshoot: {atMost: 10%}

expect:
  prompt: {output.overshoot: {atMost: 0.1}, violates: []}
  late: {output.overshoot: {atLeast: 48, atMost: 56}, violates: []}
  too-late: {output.settlingTime: never, output.overshoot: {atLeast: 150}, violates: [converges]}

try:
  - set: [controllers.too-late.kp=0.5, controllers.too-late.ki=0.025]
    note: With a quarter of the gain, the loop is slower but stable.

sliders:
  - label: Sensor delay of late
    vary: controllers.late.override.sensors.output.delay=0s..20s:1s
  - label: Gain of too-late
    vary: controllers.too-late.kp=0.25..3:0.25
  - label: Integral gain of too-late
    vary: controllers.too-late.ki=0.0125..0.15:0.0125
