title: Asking for more than the actuator has
chapter: How much
lesson: |
  ## The question
  The step is large, and the actuator stops at 1.2. While it is flat out, more
  error can buy no more control. What does the integral do meanwhile?

  ## What to watch
  In `none` it goes on adding up the error, far past anything that the actuator
  could give. When the output reaches the target, all of that must be unwound by
  an error of the other sign, so the control stays flat out and the output sails
  past. Chart it with `--set signal=control`.

  `clamping` stops integrating at the limit. `back-calculation` bleeds the
  integral off by the excess. Until the limit lets go, the three are the same.

  ## The fix
  Tell the integrator when the actuator is not obeying.

  ## In the real world
  Anything that accumulates while it cannot act winds up: an autoscaler at its
  quota, a retry queue in an outage, a backlog of scale-ups for Pods that cannot
  be scheduled. The harm comes when the limit lifts.

  ## Next
  `sampling-interval`: a controller looks only now and then. How often is
  enough?
duration: 5m

plant:
  linear: {num: [1], den: [30, 1], limits: {min: 0, max: 1.2}}

x-gains: &gains {type: pid, kp: 5, ki: 0.4}
controllers:
  - {name: none, <<: *gains, antiWindup: none}
  - {name: clamping, <<: *gains, antiWindup: clamping}
  - {name: back-calculation, <<: *gains, antiWindup: back-calculation}

timeline:
  - at: 10s
    set: {target: 1}

# Flat out, the output heads for 1.2, so it can overshoot by at most 20%.
objectives:
  output.overshoot: {atMost: 5%}

expect:
  none: {output.overshoot: {atLeast: 15, atMost: 20}, output.settlingTime: {atLeast: 2m}}
  clamping: {output.overshoot: {atMost: 2}, output.settlingTime: {atMost: 1m}}
  back-calculation: {output.overshoot: {atMost: 5}, output.settlingTime: {atMost: 90s}}

try:
  - set: plant.linear.limits.max=10
    note: With room to spare there is nothing to wind up.

sliders:
  - label: Actuator limit
    vary: plant.linear.limits.max=1.1,1.2,1.5,2,3,5,10
  - label: Integral gain of none
    vary: controllers.none.ki=0.1..1:0.1
