title: A crash after a create call leaks a cloud resource
chapter: The world outside
lesson: |
  ## The question
  The controller creates a cloud load balancer, and the cloud returns its name.
  The controller must save that name in the status, but no transaction covers both
  calls. It crashes between them. What does it do when it restarts 5s later?

  ## What to watch
  - `act-first` finds no name in the status, and creates a second load balancer.
    The first one is leaked.
  - `mark-first` recorded the call before making it, so it never repeats the call.
    But it never learns the name either. One load balancer is leaked, and the
    cluster has none.
  - `two-phase` finds its record of the call, and searches the cloud by tag. Reads
    from the cloud lag by 20s here, so it waits a minute before it trusts an empty
    result.
  - `hasty` is like `two-phase`, but trusts its first search. It leaks one load
    balancer.
  - `token` repeats the call with the same idempotency token, and gets the same
    name back.

  The `mail` lanes send a notification, which cannot be cleaned up afterwards.
  `mail-act` sends it twice. `mail-mark` crashes just after it records the call,
  and never sends it. `mail-token` sends it once.

  ## The fix
  Send an idempotency token that is derived from the object's UID. If the provider
  does not accept tokens, tag what you create, and wait longer than its read lag
  before you trust a search.

  If you act first and record afterwards, the action happens at least once. If you
  record first, it happens at most once. Only the provider can make it happen
  exactly once.

  ## In the real world
  EC2 calls this token a client token. This lesson is based on
  github.com/aws-controllers-k8s/community/issues/2062.

  ## Next
  `external-drift`: the resource is created once, and then someone else changes
  it.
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
  # It has the name by 5.4s, and the load balancer is ready 10s after it is created.
  token: {resources.final: 1, driftTime: {atLeast: 10.1s, atMost: 10.2s}, violates: []}
  mail-act: {notifications: 2, violates: [no-duplicates]}
  mail-mark: {notifications: 0, violates: [converges]}
  mail-token: {notifications: 1, violates: []}

try:
  - set: plant.cloud.readLag=0s
    note: If reads never lag, hasty is correct too.
  - set: plant.cloud.tokenLifetime=2s
    note: If the token expires before the retry, it does not prevent a duplicate.

figure:
  lanes: [act-first, token]

sliders:
  - label: Read lag of the cloud
    vary: plant.cloud.readLag=0s..90s:5s
  - label: Tag search wait of hasty
    vary: controllers.hasty.tagWait=0s..1m:5s
