title: The cluster is gone, and its load balancer is still billed
chapter: Deleting
lesson: |
  ## The question
  Each cluster has a load balancer in the cloud, where Kubernetes' garbage
  collector cannot reach. The controller is down for a minute, and in that minute
  someone deletes the cluster. Who deletes the balancer?

  ## What to watch
  - `on-event` cleans up when it hears of the deletion. It never does: a restart
    lists what exists, and so does every resync after it.
  - `finalizer` has put its name on the cluster, so the delete only marks it. The
    cluster is still there at the restart, and goes once the balancer has.
  - `stuck` has a finalizer too, but the cloud refuses its deletes. The cluster
    stays terminating for as long as that lasts.
  - `stripped` is `stuck` until someone tires of waiting and removes the
    finalizer. The cluster goes at once, and the balancer leaks after all.

  ## The fix
  Add a finalizer before the first call to the cloud, and remove it after the
  last. The cleanup may run twice, so take NotFound for success. When a finalizer
  is stuck, read the cluster's condition and mend the cause; whoever strips it
  takes the cleanup on themselves.

  ## In the real world
  A finalizer blocks deletion, and promises nothing more. Modelled on
  github.com/zalando/postgres-operator/pull/941.

  ## Next
  `time-travel`: a cleanup that runs long after, on the wrong cluster.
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
    note: With the controller up, cleaning up on the event works. That is how it passes its tests.
  - set: timeline.refusal.failCalls.for=2m
    note: Once the cloud relents, the next retry finishes the deletion.

sliders:
  - label: How long the controller is down
    vary: timeline.crash.crashController.for=5s..2m:5s
  - label: How long deletes are refused
    vary: timeline.refusal.failCalls.for=1m,2m,4m,6m,forever
