title: Retrying a conflict with a stale object never succeeds
chapter: Sharing an object
lesson: |
  ## The question
  A controller updates a cluster to add a finalizer, an entry that delays
  deletion. Just before the update arrives, another controller writes the
  cluster's status. The spec and the status share one resourceVersion, so the
  update fails with a Conflict. How should the controller retry?

  ## What to watch
  At 10s the cluster is marked as protected, so the controller tries to add its
  finalizer.

  `retry` treats the Conflict as a temporary error, and sends the same object
  again. But the object contains the resourceVersion from when it was read, which
  will never be current again. The controller retries until the end of the run,
  and its only worker does nothing else.

  `requeue` ends the reconcile with the error. The next reconcile reads the
  cluster again, adds the finalizer to the new version, and succeeds.

  ## The fix
  Return the Conflict error, and let the work queue retry the reconcile. If you
  must retry inside the reconcile, read the object again before each attempt.

  ## In the real world
  `RetryOnConflict` helps only if its function reads the object again, and a read
  from the cache can return the same stale copy. Occasional Conflicts are normal
  in a system without locks, and do not need an alert.

  ## Next
  `stale-patch`: a patch does not fail with a Conflict. Does that solve the
  problem?
duration: 30s
signal: finalizers

controllers:
  - {name: retry, type: protector, onConflict: retry}
  - {name: requeue, type: protector, onConflict: requeue}

timeline:
  - at: 10s
    name: slow
    slowCalls: {verb: update, latency: 200ms}
  - at: 10s
    set: {protected: true}

# An attempt takes 5ms and then waits 10ms, so there are 1,320 attempts in 19.8s.
expect:
  retry: {finalizers.final: 0, conflicts: {atLeast: 1300, atMost: 1330}}
  requeue: {finalizers.final: 1, conflicts: 1}

try:
  - set: timeline.slow.skip=true
    note: If the update arrives before the status write, the bug does not appear.

figure:
  kind: compare
  metrics: conflicts

sliders:
  - label: Latency of the update
    vary: timeline.slow.slowCalls.latency=5ms,20ms,50ms,100ms,200ms,500ms,1s
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms
