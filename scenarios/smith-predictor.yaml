title: A loop that counts what is in flight tolerates dead time
chapter: How much
lesson: |
  ## The question
  A system takes 30s to show any effect of a change. `dead-time` showed that the
  loop must then be slow. Can a controller be fast and still be stable?

  ## What to watch
  The target steps to 1 at 10s. All lanes but `cautious` have the same high gains.

  - `eager` sees no effect for 30s, so it keeps asking for more. All of it arrives
    later, and the loop is unstable.
  - `cautious` has gains that suit the delay. It is stable, but slow.
  - `predictor` runs a model of the system beside it. It adds to each measurement
    the effect that it has asked for and not yet seen. Its response is that of a
    loop with no delay, only 30s later.
  - `wrong-model` believes that the delay is 15s. It stops counting each change
    before the change has arrived, so it asks for it again.

  ## The fix
  Count what is in flight. This is a Smith predictor, and it is only as good as
  its model. `loopsim analyze smith-predictor` shows how wrong the model may be.

  ## In the real world
  A controller's expectations are the same idea. The ReplicaSet controller
  remembers the Pods that it has created and that its cache does not show yet, as
  in `double-create`. If the expectations expire too early, as in
  `expectations-expire`, its model of the delay is wrong, and it creates the Pods
  again.

  ## Next
  `feed-forward`: act before there is any error to measure.
duration: 8m

plant:
  linear: {num: [1], den: [20, 1], delay: 30s}

x-gains: &gains {type: pid, kp: 2, ki: 0.1}
controllers:
  - {name: eager, <<: *gains}
  - {name: cautious, type: pid, kp: 0.25, ki: 0.0125}
  - {name: predictor, <<: *gains, smith: {num: [1], den: [20, 1], delay: 30s}}
  - {name: wrong-model, <<: *gains, smith: {num: [1], den: [20, 1], delay: 15s}}

timeline:
  - {at: 10s, set: {target: 1}}

figure: {highlight: all}

objectives:
  output.overshoot: {atMost: 10%}

# Without its delay, the loop is a lag of 10s, which is within 2% after 10s × ln 50 = 39s.
# The predictor gives the same response, 30s later.
expect:
  eager: {output.settlingTime: never, violates: [converges]}
  cautious: {output.settlingTime: {atLeast: 2m}, violates: []}
  predictor: {output.overshoot: {atMost: 0.1}, output.settlingTime: {atLeast: 66s, atMost: 72s}, violates: []}
  wrong-model: {output.overshoot: {atLeast: 30}}

try:
  - set: controllers.wrong-model.smith.delay=27s
    note: A small error in the model costs only a little overshoot.

sliders:
  - label: Dead time in the model of wrong-model
    vary: controllers.wrong-model.smith.delay=0s..45s:3s
  - label: Dead time of the system
    vary: plant.linear.delay=0s..60s:5s
