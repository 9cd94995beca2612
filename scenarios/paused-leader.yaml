title: A lease is not a fence
chapter: More than one copy
lesson: |
  ## The question
  The leader has decided to make four Pods. It makes one, and its process
  freezes for 40s. Its Lease runs out, and a second copy takes over and makes
  the last three. Then the first wakes. What stops it?

  ## What to watch
  Nothing does. In `lease` it goes on from the next line of its code, and makes
  its three as well. The peak is 7 and not 8, as the new leader is already
  deleting. No write is checked against the Lease. It then fails to renew for
  10s, acting all the while, and only then exits. `--set signal=acting` charts
  the two leaders.

  In `lease-and-names` it does just the same, and the API server refuses, since
  those names are taken.

  ## The fix
  An election makes a second actor rare, and no more. For safety, make each write
  one that the server can refuse: a fixed name, a resourceVersion, a precondition.

  ## In the real world
  A process freezes when its node swaps, its machine is migrated, or its CPU is
  throttled. client-go's own documentation says that it does not fence.

  ## Next
  `garbage-collection`: what a controller makes must go when its cluster does.
duration: 90s

x-elected: &elected {type: cached, copies: 2, leaderElection: true}
controllers:
  - {name: lease, <<: *elected, guard: expectations}
  - {name: lease-and-names, <<: *elected, guard: names}

timeline:
  - {at: 10s, set: {replicas: 5}}
  - name: freeze
    when: {verb: create, kind: Pod}
    pauseController: {for: 40s}

expect:
  lease: {doubleCreates: 3, acting.peak: 2, violates: [no-double-create]}
  lease-and-names: {doubleCreates: 0, acting.peak: 2, violates: []}

try:
  - set: timeline.freeze.pauseController.for=10s
    note: A pause that is shorter than the Lease only makes it late.

sliders:
  - label: Length of the pause
    vary: timeline.freeze.pauseController.for=5s..1m:5s
  - label: Replicas asked for
    vary: timeline.1.set.replicas=3..8
