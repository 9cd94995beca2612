title: On-off, P, PI and PID control of a room's temperature
chapter: How much
lesson: |
  ## The question
  A heater must hold a room at a set temperature. The room warms slowly, and
  starts to respond only after 2s. The controller must decide *how much* to heat,
  and not only *whether* to heat. What rule should it use?

  ## What to watch
  The room is the **plant**, its temperature is the **output**, and the heater is
  the **actuator**. The **error** is the **setpoint** minus the output. The room
  responds through two lags and 2s of **dead time**.

  First the setpoint steps to 1, which tests **tracking**. At 4m a window opens,
  which tests **disturbance rejection**.

  - `on-off` never settles. Its steady oscillation is called a **limit cycle**.
  - `p` heats in proportion to the error, so it gives no heat unless there is an
    error. The loop's **gain**, the degrees of warming for each degree of error,
    is 4. That leaves an **offset** of 1/(1 + 4), or 0.2, which grows to 0.3 when
    the window is open.
  - `pi` also adds up the error over time, which is **integral** action. It
    settles only when the error is zero, but it has more **overshoot**.
  - `pid` also reduces the heat as the output approaches the setpoint, which is
    **derivative** action. It can therefore use a higher gain, and the open window
    affects it least.

  ## The fix
  Add integral action to remove a constant offset. Tune the gains for the
  disturbances that you expect as well as for setpoint changes, because gains that
  suit one may not suit the other.

  ## In the real world
  A reconciler that adds the missing Pods to the existing ones is an integrator,
  which is why it leaves no offset. Most industrial loops are PI, because
  derivative action amplifies noise.

  ## Next
  `dead-time`: a delay can make well-tuned gains unstable.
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

# In the p lane, the output ends at (4 × 1 − 2 × 0.25) / (1 + 4).
expect:
  on-off: {output.settlingTime: never, violates: [converges]}
  p: {output.final: {atLeast: 0.6999, atMost: 0.7001}, violates: [converges]}
  pi: {output.final: {atLeast: 0.999, atMost: 1.001}, violates: []}
  pid: {output.final: {atLeast: 0.999, atMost: 1.001}, violates: []}

try:
  - set: controllers.p.kp=4
    note: A higher gain reduces the offset, but the output oscillates.

figure:
  layout: panels

sliders:
  - label: Gain of p
    vary: controllers.p.kp=0.5..10:0.5
  - label: Integral gain of pi
    vary: controllers.pi.ki=0.01..0.1:0.01
  - label: Dead time
    vary: plant.linear.delay=0s..10s:1s
