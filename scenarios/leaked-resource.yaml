title: A crash between doing it and writing it down
chapter: The world outside
lesson: |
  ## The question
  The controller asks the cloud for a load balancer, and the cloud names it. That
  name must go into the status, and no transaction covers both. The controller
  crashes in between. What does it do when it is back, 5s later?

  ## What to watch
  - `act-first` finds no name in the status, and creates a second balancer. The
    first is leaked.
  - `mark-first` noted the call beforehand, so it never makes it again. It never
    learns the name either: one balancer is leaked, and the cluster has none.
  - `two-phase` finds its mark, and searches by tag. The cloud's reads lag by 20s
    here, so it allows a minute before it believes that there is nothing.
  - `hasty` is `two-phase` that believes its first search, and leaks one.
  - `token` repeats the call with the same token, and is told the same name.

  The `mail` lanes send a notification, which cannot be swept up afterwards.
  `mail-act` sends it twice. `mail-mark` crashes just after its mark, and never
  sends it. `mail-token` sends it once.

  ## The fix
  Acting first is at least once, and marking first is at most once. Only the far
  end can make it exactly once: give it a token made from the object's UID. If it
  takes none, tag what you create, and wait out its lag before you trust a search.

  ## In the real world
  EC2 calls the token a client token. Modelled on
  github.com/aws-controllers-k8s/community/issues/2062.

  ## Next
  `external-drift`: the resource is made once. Then someone else changes it.
duration: 3m
signal: resources

cluster:
  replicas: 3

plant:
  cloud: {provisioned: false, readLag: 20s}

controllers:
  - {name: act-first, type: provisioner, once: act-first}
  - {name: mark-first, type: provisioner, once: mark-first}
  - {name: two-phase, type: provisioner, once: two-phase}
  - {name: hasty, type: provisioner, once: two-phase, tagWait: 0s}
  - {name: token, type: provisioner, once: token}
  - {name: mail-act, type: notifier, once: act-first}
  - {name: mail-mark, type: notifier, once: mark-first}
  - {name: mail-token, type: notifier, once: token}

timeline:
  - when: {verb: write, kind: Cloud}
    name: crash
    lanes: [act-first, mark-first, two-phase, hasty, token, mail-act, mail-token]
    crashController: {for: 5s}
  - when: {verb: patch, kind: PostgresCluster}
    lanes: [mail-mark]
    crashController: {for: 5s}

expect:
  act-first: {resources.final: 2, leaks: 1, violates: [no-duplicates, no-leaks]}
  mark-first: {resources.final: 1, leaks: 1, violates: [no-leaks, converges]}
  two-phase: {resources.final: 1, driftTime: {atLeast: 1m, atMost: 61s}, violates: []}
  hasty: {resources.final: 2, leaks: 1, violates: [no-duplicates, no-leaks]}
  # It has the name by 5.4s, and the balancer is ready 10s after its create.
  token: {resources.final: 1, driftTime: {atLeast: 10.1s, atMost: 10.2s}, violates: []}
  mail-act: {notifications: 2, violates: [no-duplicates]}
  mail-mark: {notifications: 0, violates: [converges]}
  mail-token: {notifications: 1, violates: []}

try:
  - set: plant.cloud.readLag=0s
    note: With reads that never lag, hasty is right too.
  - set: plant.cloud.tokenLifetime=2s
    note: A token that the cloud has forgotten protects nothing.

sliders:
  - label: Read lag of the cloud
    vary: plant.cloud.readLag=0s..90s:5s
  - label: Wait of hasty
    vary: controllers.hasty.tagWait=0s..1m:5s
