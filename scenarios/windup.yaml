title: Integral windup causes overshoot at an actuator's limit
chapter: How much
lesson: |
  ## The question
  A PI controller gets a large setpoint change, but its actuator cannot go above
  1.2. At that limit, a larger error cannot produce a larger action. What happens
  to the integral term meanwhile?

  ## What to watch
  In `none`, the integral keeps growing, far beyond what the actuator can deliver.
  This is called windup. When the output reaches the target, only an error of the
  opposite sign can reduce the integral again. The actuator therefore stays at its
  limit, and the output overshoots. To chart this, use `--set signal=control`.

  `clamping` stops integrating while the actuator is at its limit.
  `back-calculation` reduces the integral in proportion to the excess. The three
  lanes are identical until the actuator leaves its limit.

  ## The fix
  Stop or reduce the integral term while the actuator is at its limit. This is
  called anti-windup.

  ## In the real world
  Windup affects anything that accumulates work while it cannot act: an autoscaler
  at its quota, a retry queue during an outage, or a backlog of scale-ups for Pods
  that cannot be scheduled. The damage happens when the limit is removed.

  ## Next
  `sampling-interval`: a controller measures only at intervals. How short must
  they be?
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

# With the actuator at its limit, the output approaches 1.2, so it can overshoot by at
# most 20%.
objectives:
  output.overshoot: {atMost: 5%}

expect:
  none: {output.overshoot: {atLeast: 15, atMost: 20}, output.settlingTime: {atLeast: 2m}}
  clamping: {output.overshoot: {atMost: 2}, output.settlingTime: {atMost: 1m}}
  back-calculation: {output.overshoot: {atMost: 5}, output.settlingTime: {atMost: 90s}}

try:
  - set: plant.linear.limits.max=10
    note: If the actuator never reaches its limit, there is no windup.

sliders:
  - label: Actuator limit
    vary: plant.linear.limits.max=1.1,1.2,1.5,2,3,5,10
  - label: Integral gain of none
    vary: controllers.none.ki=0.1..1:0.1
