title: Create objects in dependency order, and watch shared ones
chapter: Loops on loops
lesson: |
  ## The question
  Three clusters share a Secret with a password. Each cluster has a Login, which
  needs a running Pod, and a Proxy, which needs the Login. One cluster is
  recreated, and later the password changes. What creates the objects in the right
  order, and what notices the new password?

  ## What to watch
  The cluster is recreated at 10s, and its Pod takes 35s to start. The password
  changes at 3m. The counts in the table are totals for the three clusters.

  - `one` is a single controller. Each reconcile goes through the child objects in
    order, and stops at the first one whose dependency is not ready. A watch
    triggers another reconcile when it becomes ready.
  - `several` has one controller for each kind of child. They never call each
    other: each reads the status of its dependency. The result is the same, with
    more reconciles.
  - `unordered` creates both children immediately. They fail, and are still in
    backoff when the Pod becomes ready.
  - `no-watch` watches only the objects that a cluster owns, and no cluster owns
    the Secret. Its cache has the new password, but no reconcile ever reads it.

  ## The fix
  Wait until the status of each dependency says that it is ready, and watch it for
  changes. If you use an object that you do not own, map its events to every
  object that uses it.

  ## In the real world
  In controller-runtime, `Owns` follows owner references, and `Watches` with
  `EnqueueRequestsFromMapFunc` handles other objects. Split a controller when its
  kinds need separate workers or rate limits, or belong to separate teams.

  ## Next
  `rolling-update`: the Deployment and ReplicaSet controllers, where one loop
  controls another.
duration: 6m
signal: lockedOut

cluster: {count: 3, replicas: 1, secret: credentials}
plant: {podStart: 35s}

controllers:
  - {name: one, type: stack}
  - {name: several, type: stack, split: true}
  - {name: unordered, type: stack, ordered: false}
  - {name: no-watch, type: stack, watchSecret: false}

timeline:
  - {at: 5s, deleteCluster: {clusters: db1}}
  - {at: 10s, createCluster: {clusters: db1}}
  - {at: 3m, name: rotation, rotateSecret: {}}

# A child takes 2s to start. In order, the total is 35s + 2s + 2s, plus 4s when the
# password changes. Out of order, the retries come 10s, 30s, 70s and 150s after the
# first attempt. The Login's fourth attempt succeeds, too late for the Proxy's fourth.
# When the password changes, each Proxy fails once.
objectives:
  timeLockedOut: {atMost: 1m}

expect:
  one: {falseStarts: 0, timeLockedOut: {atLeast: 43s, atMost: 44s}, violates: []}
  several: {falseStarts: 0, timeLockedOut: {atLeast: 43s, atMost: 44s}, violates: []}
  unordered: {falseStarts: 10, timeLockedOut: {atLeast: 164s, atMost: 165s}, violates: []}
  no-watch: {falseStarts: 0, lockedOut.final: 3, violates: [converges]}

try:
  - set: controllers.no-watch.resync=2m
    note: A resync finds the new password without any watch, a minute late.

figure:
  lanes: [one, unordered, no-watch]

sliders:
  - label: Pod start time
    vary: plant.podStart=5s..1m:5s
  - label: Resync period of no-watch
    vary: controllers.no-watch.resync=30s,1m,2m,5m,off
