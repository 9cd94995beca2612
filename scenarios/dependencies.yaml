title: Children in order, and a Secret that no one owns
chapter: Loops on loops
lesson: |
  ## The question
  Three clusters share one Secret. Each has a Login with its password, which needs a
  Pod that serves, and a Proxy, which needs that Login. At 10s one cluster is made
  anew, and its Pod takes 35s to start. At 3m the password is changed. What puts
  the steps in order, and who hears of the change?

  ## What to watch
  - `one` is a single controller. Each pass goes down the list, and stops at the first
    child whose turn has not come. A watch wakes it when it has.
  - `several` has a controller for each kind of child. They never speak: each reads the
    status of what it depends on. It ends the same, with more passes.
  - `unordered` makes both children at once. They fail, back off, and are still asleep
    when the Pod is ready.
  - `no-watch` is woken by what a cluster owns, and no cluster owns the Secret. Its
    cache has the new password, and no pass ever reads it.

  ## The fix
  Wait on the state of what you depend on, and watch it. For what you use and do not
  own, map its events to everyone who uses it.

  ## In the real world
  controller-runtime's `Owns` follows owner references, and `Watches` with
  `EnqueueRequestsFromMapFunc` covers the rest. Split a controller when its kinds need
  their own workers or rate limits, or their own team.

  ## Next
  `rolling-update`: the best-known pair of loops, one steering the other.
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

# A child takes 2s to start. In order, that is 35s + 2s + 2s, and 4s at the rotation.
# Out of order, tries come 10s, 30s, 70s and 150s after the first: the Login's fourth
# succeeds, too late for the Proxy's, and at the rotation each Proxy fails once.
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

sliders:
  - label: Pod start time
    vary: plant.podStart=5s..1m:5s
  - label: Resync of no-watch
    vary: controllers.no-watch.resync=30s,1m,2m,5m,off
