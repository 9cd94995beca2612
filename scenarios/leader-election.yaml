title: Leader election stops duplicate work but delays takeover
chapter: More than one copy
lesson: |
  ## The question
  One copy of a controller is a single point of failure, so you run two. You scale
  to three Pods. Later the first copy is down for two minutes, and meanwhile a Pod
  is deleted. Which copy acts, and how soon?

  ## What to watch
  The scale-up is at 10s, and the crash is at 1m.

  - `one-copy` works correctly, but nothing replaces the Pod while it is down.
  - In `both-active`, both copies see that Pods are missing, and both create them,
    even though each reads from the API server. When the first copy crashes, the
    second is already running.
  - In `elected`, only the copy that holds a Lease acts. The other copy checks the
    Lease every 2 to 4.4s, and must see it unchanged for 15s. It therefore takes
    over 15 to 24s after the last renewal. Until then, no copy reconciles.

  ## The fix
  Use leader election, and expect a period with no leader after a crash. A shorter
  Lease shortens that period, but a healthy leader is then more likely to lose its
  Lease when the API server is slow.

  ## In the real world
  A Deployment with one replica runs two copies during each rollout, so it also
  needs leader election. A leader that restarts has a new identity, so it waits
  for its old Lease to expire like any other copy.

  ## Next
  `paused-leader`: the leader does not crash, but freezes for a while.
duration: 4m

controllers:
  - {name: one-copy, type: level}
  - {name: both-active, type: level, copies: 2}
  - {name: elected, type: level, copies: 2, leaderElection: true}

timeline:
  - {at: 10s, set: {replicas: 3}}
  - {at: 1m, name: crash, crashController: {for: 2m}}
  - {at: 61s, deletePod: replica}

# The last renewal was up to 2s before the crash.
objectives:
  unattended: {atMost: 30s}

expect:
  one-copy: {doubleCreates: 0, unattended: {atLeast: 2m}}
  both-active: {replicas.peak: 5, unattended: 0s, violates: [no-double-create]}
  elected: {doubleCreates: 0, unattended: {atLeast: 13s, atMost: 24s}, violates: []}

try:
  - set: timeline.crash.crashController.for=0s
    note: With leader election, an immediate restart does not shorten the time without a leader.

figure:
  layout: panels

sliders:
  - label: How long the leader is down
    vary: timeline.crash.crashController.for=0s..2m:10s
  - label: Copies of elected
    vary: controllers.elected.copies=1..4
