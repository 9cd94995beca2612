title: Where is "I am halfway through" kept?
chapter: Failing over
lesson: |
  ## The question
  A failover is several steps: choose, promote, move the Service, repoint the
  other standbys. The controller crashes just after the promotion. What does it
  do when it is back?

  ## What to watch
  - `watchdog` had its progress in a variable. It restarts, sees a Service that
    leads to a dead primary, and begins a new failover. db-1 is no standby any
    more, so it promotes db-2.
  - `operator` wrote "db-1 is to be promoted" into the status before it acted.
    It restarts, reads that, finds the promotion done, and does the rest. It has
    no recovery code: this is its ordinary pass.

  ## The fix
  Write the decision down before acting on it, and make each action safe to
  repeat. Neither is enough alone: a crash can fall between an action and any
  record of it.

  ## In the real world
  Controllers are restarted by every rollout of their own, and by the failure
  that takes the primary's node if they happen to share it.

  ## Next
  `major-upgrade`: the same crash, among steps that cannot be repeated.
duration: 4m
signal: primaries

cluster:
  replicas: 3
plant:
  postgres: {lag: 1ms}   # the standbys keep up, so a failover alone loses nothing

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
  - label: How long the node is dead
    vary: timeline.1.failNode.for=30s..3m:30s
