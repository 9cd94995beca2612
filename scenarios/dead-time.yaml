title: The same gains, with later and later news
chapter: How much
lesson: |
  ## The question
  These three lanes have the same plant and the same controller. Only the sensor
  differs: its news is 2s, 10s or 17s old. How late can it be?

  ## What to watch
  A delay makes no signal larger. It makes the controller push against an error
  that has already gone. At some frequency the push comes half a cycle late, and
  feeds the swing that it was meant to stop. `prompt` settles, `late` rings, and
  `too-late` grows without bound.

  Here controller and plant together add up the error, at a tenth of it a
  second. That lags by a quarter of a cycle, and the delay may add one more
  quarter at 0.1 rad/s: 15.7s, of which sampling takes a little. `loopsim
  analyze dead-time` measures how much of that each lane has left.

  ## The fix
  Shorten the delay, or lower the gain. A loop can be no faster than its news.

  ## In the real world
  Scrape intervals, averaging windows, queues and start-up times are all dead
  time, and they add up. A loop that was tuned in a test cluster meets more of
  each in production.

  ## Next
  `windup`: the sensor is prompt, and the actuator has a limit.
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

# With a gain of k/s and a delay d, there is no overshoot while k·d < 1/e, about
# 50% at k·d = 1, and no stability past π/2.
objectives:
  output.overshoot: {atMost: 10%}

expect:
  prompt: {output.overshoot: {atMost: 0.1}, violates: []}
  late: {output.overshoot: {atLeast: 48, atMost: 56}, violates: []}
  too-late: {output.settlingTime: never, output.overshoot: {atLeast: 150}, violates: [converges]}

try:
  - set: [controllers.too-late.kp=0.5, controllers.too-late.ki=0.025]
    note: A quarter of the gain is slower, and stable.

sliders:
  - label: Sensor delay of late
    vary: controllers.late.override.sensors.output.delay=0s..20s:1s
  - label: Gain of too-late
    vary: controllers.too-late.kp=0.25..3:0.25
  - label: Integral gain of too-late
    vary: controllers.too-late.ki=0.0125..0.15:0.0125
