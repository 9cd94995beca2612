title: A paused leader keeps writing after its Lease expires
chapter: More than one copy
lesson: |
  ## The question
  The leader decides to create four Pods. It creates one, and then its process
  freezes for 40s. Its Lease expires, so a second copy takes over and creates the
  other three. Then the first copy resumes. What stops it from creating them too?

  ## What to watch
  In `lease`, nothing stops it. The old leader continues from its next line of
  code, and also creates three Pods. The peak is 7 instead of 8, because the new
  leader has already started to delete them. The API server does not check writes
  against the Lease. The old leader keeps acting while it tries for 10s to renew
  the Lease, and only then exits. To chart the two leaders, use
  `--set signal=acting`.

  In `lease-and-names`, the old leader does the same. The API server rejects its
  creates, because Pods with those names already exist.

  ## The fix
  Leader election makes two active copies rare, but not impossible. For safety,
  let the API server reject an outdated write: use a fixed name, a resourceVersion
  or a precondition.

  ## In the real world
  A process can freeze when its node swaps memory, its virtual machine is
  migrated, or its CPU is throttled. The client-go documentation says that its
  leader election does not provide fencing.

  ## Next
  `garbage-collection`: when a cluster is deleted, what deletes the objects that
  were created for it?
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
    note: A pause that is shorter than the Lease only delays the Pods.

figure:
  layout: panels

sliders:
  - label: Length of the pause
    vary: timeline.freeze.pauseController.for=5s..1m:5s
  - label: Desired replicas
    vary: timeline.1.set.replicas=3..8
