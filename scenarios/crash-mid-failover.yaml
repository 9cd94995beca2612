title: A crash during a failover can promote a second standby
chapter: Failing over
lesson: |
  ## The question
  A failover has several steps: choose a standby, promote it, update the Service,
  and reconfigure the other standbys. The controller crashes just after the
  promotion. What does it do when it restarts?

  ## What to watch
  - `watchdog` kept its progress in a variable. After the restart, it sees that
    the Service points to a failed primary, and starts a new failover. db-1 is no
    longer a standby, so it promotes db-2.
  - `operator` wrote "db-1 is to be promoted" to the status before it acted. After
    the restart, it reads the status, finds that the promotion is done, and runs
    the remaining steps. It has no recovery code: this is an ordinary reconcile.

  ## The fix
  Save the decision in the status before you act on it, and make each action safe
  to repeat. You need both, because the controller can crash after an action and
  before it records that action.

  ## In the real world
  A controller restarts whenever it is upgraded. If it runs on the same node as
  the primary, the failure of that node also restarts it.

  ## Next
  `major-upgrade`: the controller crashes between steps that cannot be repeated.
duration: 4m
signal: primaries

cluster:
  replicas: 3
plant:
  postgres: {lag: 1ms}   # the standbys keep up, so a single failover loses no commits

controllers:
  - watchdog
  - operator

timeline:
  - at: 30s
    failNode: {target: primary, for: 2m}
  - when: {command: promote}
    name: crash
    crashController: {for: 10s}

expect:
  watchdog: {failovers: 2, primaries.peak: {atLeast: 2}, violates: [converges, one-primary]}
  operator: {failovers: 1, primaries.peak: 1, healthy.final: 3, violates: []}

try:
  - set: timeline.crash.when.command=follow
    note: Crash one step later.

sliders:
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=0s..1m:5s
  - label: How long the node is down
    vary: timeline.1.failNode.for=30s..3m:30s
