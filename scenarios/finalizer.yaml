title: Without a finalizer, a deleted cluster leaks its balancer
chapter: Deleting
lesson: |
  ## The question
  Each cluster has a cloud load balancer, which the Kubernetes garbage collector
  cannot delete. The controller is down for a minute, and during that minute
  someone deletes the cluster. What deletes the load balancer?

  ## What to watch
  - `on-event` cleans up when it receives the delete event, but it never receives
    it. A restart lists only the objects that exist, and so does every later
    resync. The load balancer is still billed.
  - `finalizer` has added a finalizer to the cluster, so the delete only marks the
    cluster as terminating. The cluster still exists at the restart, and is
    removed after the load balancer is deleted.
  - `stuck` also has a finalizer, but the cloud rejects its delete calls. The
    cluster stays terminating for as long as they fail.
  - `stripped` is like `stuck`, until someone removes the finalizer by hand. The
    cluster is removed immediately, and the load balancer is leaked.

  ## The fix
  Add a finalizer before the first call to the cloud, and remove it after the
  last. The cleanup can run twice, so treat NotFound as success.

  If a finalizer is stuck, read the cluster's condition and fix the cause. If you
  remove a finalizer by hand, you must also do its cleanup by hand.

  ## In the real world
  A finalizer only blocks deletion. It does not guarantee that the cleanup
  happens. This lesson is based on github.com/zalando/postgres-operator/pull/941.

  ## Next
  `time-travel`: a cleanup runs again much later, on the wrong cluster.
duration: 10m
signal: resources

cluster:
  replicas: 3

controllers:
  - {name: on-event, type: provisioner, cleanup: event, resync: 1m}
  - {name: finalizer, type: provisioner}
  - {name: stuck, type: provisioner}
  - {name: stripped, type: provisioner}

timeline:
  - at: 10s
    name: crash
    crashController: {for: 1m}
  - at: 30s
    name: refusal
    lanes: [stuck, stripped]
    failCalls: {verb: delete, kind: Cloud, error: Forbidden, for: forever}
  - at: 30s
    deleteCluster: {}
  - at: 5m
    lanes: [stripped]
    removeFinalizer: {}

expect:
  on-event: {leaks: 1, resources.final: 1, violates: [no-leaks]}
  # 40s until the restart, and then a list and a delete of 200ms each.
  finalizer: {leaks: 0, resources.final: 0, driftTime: {atLeast: 40.4s, atMost: 41s}, violates: []}
  stuck: {leaks: 0, resources.final: 1, driftTime: 9m30s, violates: [converges]}
  stripped: {leaks: 1, driftTime: 4m30s, violates: [no-leaks]}

try:
  - set: timeline.crash.skip=true
    note: If the controller is running, cleanup on the delete event works. That is why tests miss the bug.
  - set: timeline.refusal.failCalls.for=2m
    note: When the cloud accepts deletes again, the next retry finishes the deletion.

figure:
  lanes: [on-event, finalizer]

sliders:
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=5s..2m:5s
  - label: How long deletes are refused
    vary: timeline.refusal.failCalls.for=1m,2m,4m,6m,forever
