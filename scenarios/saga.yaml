title: Five steps, and no transaction around them
chapter: The world outside
lesson: |
  ## The question
  A standby site takes a network, a subnet, a server, an endpoint and a DNS record,
  each made in the one before. Any step can fail, and the controller can crash at
  any. How does it end with all five, or with none?

  ## What to watch
  In the first three lanes the cloud has a blip at step 2, and the controller
  crashes at step 3.

  - `saga` tries step 2 again, resumes from its checkpoint, and ends with five.
  - `forgetful` has no checkpoints and no tokens. It starts again from step 1, and
    leaks its first three resources.
  - `gives-up` takes every error for permanent, and rolls back over the blip.
    Its ✓ says only that it left nothing half made.

  In the other three the cloud refuses step 4 for good, as Invalid.

  - `undoes` deletes the server, the subnet and the network, in that order, and
    says why in its condition.
  - `no-undo` stops, and leaves three resources that serve nothing.
  - `insists` takes every error for transient. It keeps the three, and keeps asking.

  ## The fix
  Give each step a token, a checkpoint and a way back. Retry what time can mend.
  For what it cannot, record the decision to turn back, and then undo the steps
  last first, as patiently as you made them.

  ## In the real world
  In controller-runtime a permanent error is a TerminalError, which is not
  retried. Someone must read the condition, and edit the spec.

  ## Next
  `circuit-breaker`: the cloud is down, and every cluster keeps calling it.
duration: 5m
signal: resources

cluster:
  replicas: 3

plant:
  cloud: {provisioned: false}

controllers:
  - {name: saga, type: saga}
  - {name: forgetful, type: saga, checkpoints: false, once: act-first}
  - {name: gives-up, type: saga, errors: permanent}
  - {name: undoes, type: saga}
  - {name: no-undo, type: saga, compensate: false}
  - {name: insists, type: saga, errors: transient}

timeline:
  - when: {verb: create, kind: Cloud, nth: 1}
    name: blip
    lanes: [saga, forgetful, gives-up]
    failCalls: {verb: create, kind: Cloud, error: ServiceUnavailable}
  - when: {verb: create, kind: Cloud, nth: 3}
    name: crash
    lanes: [saga, forgetful]
    crashController: {for: 5s}
  - when: {verb: create, kind: Cloud, nth: 3}
    name: refusal
    lanes: [undoes, no-undo, insists]
    failCalls: {verb: create, kind: Cloud, error: Invalid, for: forever}

expect:
  saga: {resources.final: 5, violates: []}
  forgetful: {resources.final: 8, leaks: 3, violates: [no-duplicates, no-leaks]}
  gives-up: {resources.peak: 1, resources.final: 0, violates: []}
  undoes: {resources.peak: 3, resources.final: 0, cloudErrors: 1, violates: []}
  # The write of its condition wakes it, so it asks twice.
  no-undo: {resources.final: 3, cloudErrors: 2, violates: [converges]}
  # 5ms doubles 15 times in the 4m30s that are left.
  insists: {resources.final: 3, cloudErrors: {atLeast: 15, atMost: 17}, violates: [converges]}

try:
  - set: timeline.crash.when.nth=5
    note: A crash at the last step leaks all five. Try each step from 1 to 5.
  - set: timeline.refusal.when.nth=4
    note: A refusal at step 5 has four steps to undo.

sliders:
  - label: Which create precedes the crash
    vary: timeline.crash.when.nth=1..6
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=0s..1m:5s
