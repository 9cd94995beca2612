title: Four ways to hold a temperature
chapter: How much
lesson: |
  ## The question
  So far a controller has asked *whether*: is the Pod there? Now it must say *how
  much*. The room is the **plant**, its temperature the **output**, and the heater
  the **actuator**. The **setpoint** less the output is the **error**. The room
  warms slowly, through two lags and 2s of **dead time**. What should the heater do?

  ## What to watch
  First the setpoint steps to 1, which tests **tracking**. At 4m a window opens,
  which tests **disturbance rejection**.

  - `on-off` never rests: it has a **limit cycle**.
  - `p` gives heat in proportion to the error, so it needs an error to give any.
    The loop's **gain**, the degrees of warming for each degree of error, is 4.
    That leaves an **offset** of 1/(1 + 4), or 0.2, and 0.3 with the window
    open.
  - `pi` also adds the error up, which is **integral** action, and rests only
    when there is none. It pays in **overshoot**.
  - `pid` also eases off as the output approaches, which is **derivative**
    action. So it can push harder, and the open window moves it least.

  ## The fix
  An offset needs integral action. Tune for the disturbance that you expect as
  well as for the step, since gains that suit one need not suit the other.

  ## In the real world
  A reconciler that adds the missing Pods to those it has is an integrator, which
  is why it leaves no offset. Most industrial loops are PI, as D amplifies noise.

  ## Next
  `dead-time`: good gains, and the delay that turns them bad.
duration: 8m

plant:
  linear: {num: [2], den: [300, 40, 1], delay: 2s}  # lags of 30s and 10s

controllers:
  - {name: on-off, type: on-off, hysteresis: 0.05}
  - {name: p, type: pid, kp: 2}
  - {name: pi, type: pid, kp: 0.9, ki: 0.03}
  - {name: pid, type: pid, kp: 2, ki: 0.05, kd: 12}

timeline:
  - at: 10s
    set: {target: 1}
  - at: 4m
    name: window
    disturb: -0.25
    note: A window opens.

# Under p the output ends at (4 × 1 − 2 × 0.25) / (1 + 4).
expect:
  on-off: {output.settlingTime: never, violates: [converges]}
  p: {output.final: {atLeast: 0.6999, atMost: 0.7001}, violates: [converges]}
  pi: {output.final: {atLeast: 0.999, atMost: 1.001}, violates: []}
  pid: {output.final: {atLeast: 0.999, atMost: 1.001}, violates: []}

try:
  - set: controllers.p.kp=4
    note: More gain shrinks the offset, and rings.

sliders:
  - label: Gain of p
    vary: controllers.p.kp=0.5..10:0.5
  - label: Integral gain of pi
    vary: controllers.pi.ki=0.01..0.1:0.01
  - label: Dead time
    vary: plant.linear.delay=0s..10s:1s
