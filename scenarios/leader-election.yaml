title: Two copies, one leader, and the gap between
chapter: More than one copy
lesson: |
  ## The question
  One copy of a controller is a single point of failure, so we run two. At 10s
  three Pods are asked for. At 1m the first copy dies for two minutes, and a Pod
  is deleted. Who acts?

  ## What to watch
  - `one-copy` is right, until it is down.
  - In `both-active` both copies see the gap and both close it, though each reads
    live. The second is at hand at once when the first dies.
  - In `elected` only the holder of a Lease acts. The other copy must see the
    Lease unchanged for 15s, and looks every 2 to 4.4s. So it takes over 15 to
    24s after the last renewal, and until then no one is in charge.

  ## The fix
  Elect a leader, and expect the gap. A shorter Lease narrows it, and makes a slow
  API server more likely to depose a leader that is well.

  ## In the real world
  A Deployment of one replica has two copies during each rollout, so it needs an
  election too. A leader that restarts is a stranger to its own Lease, and waits
  like any other.

  ## Next
  `paused-leader`: the leader does not die. It only stops for a while.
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
    note: A quick restart does not shorten the gap of an election.

sliders:
  - label: How long the leader is down
    vary: timeline.crash.crashController.for=0s..2m:10s
  - label: Copies of elected
    vary: controllers.elected.copies=1..4
