title: A multi-step operation must either finish or roll back
chapter: The world outside
lesson: |
  ## The question
  A standby site needs a network, a subnet, a server, an endpoint and a DNS
  record. Each depends on the one before. Any step can fail, and the controller
  can crash at any step. How can it end with either all five resources or none?

  ## What to watch
  In the first three lanes, the cloud returns a temporary error at step 2. In the
  first two, the controller also crashes at step 3.

  - `saga` retries step 2, resumes from its checkpoint after the crash, and ends
    with five resources.
  - `forgetful` has no checkpoints and no idempotency tokens. It starts again from
    step 1, and leaks its first three resources.
  - `gives-up` treats every error as permanent, so it rolls back after the
    temporary error. Its ✓ means only that it left no partial work.

  In the other three lanes, the cloud permanently rejects step 4 as Invalid.

  - `undoes` deletes the server, the subnet and the network, in that order, and
    reports the reason in its condition.
  - `no-undo` stops, and leaves three unused resources.
  - `insists` treats every error as temporary. It keeps the three resources, and
    retries forever.

  ## The fix
  Give each step an idempotency token, a checkpoint and an undo action. Retry
  temporary errors. After a permanent error, record the decision to roll back, and
  then undo the steps in reverse order, with the same retries.

  ## In the real world
  In controller-runtime, a permanent error is a TerminalError, which is not
  retried. Someone must read the condition and correct the spec.

  ## Next
  `circuit-breaker`: the cloud is down, and the controller keeps calling it for
  every cluster.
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
  # Writing its condition triggers another reconcile, so it makes the call twice.
  no-undo: {resources.final: 3, cloudErrors: 2, violates: [converges]}
  # The 5ms backoff doubles 15 times in the remaining 4m30s.
  insists: {resources.final: 3, cloudErrors: {atLeast: 15, atMost: 17}, violates: [converges]}

try:
  - set: timeline.crash.when.nth=5
    note: A crash at the last step leaks all five resources. Try each step from 1 to 5.
  - set: timeline.refusal.when.nth=4
    note: If step 5 is rejected, there are four steps to undo.

figure:
  lanes: [saga, forgetful, undoes]

sliders:
  - label: Which create precedes the crash
    vary: timeline.crash.when.nth=1..6
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=0s..1m:5s
