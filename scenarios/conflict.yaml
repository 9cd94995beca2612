title: A stale copy is refused for ever
chapter: Sharing an object
lesson: |
  ## The question
  At 10s the cluster is marked as protected, and a controller sets out to add
  its finalizer, an entry that holds off deletion. While its update is on the
  way, another controller writes the cluster's status. Spec and status share one
  resourceVersion, so the update is refused with a Conflict. What next?

  ## What to watch
  `retry` treats that as a passing fault, and sends the same object again. But the
  object carries the version that it was read at, which will never be current
  again. It spins to the end, and its one worker serves nothing else.

  `requeue` gives up the pass. The next one reads the cluster afresh, makes its
  change to that, and gets through.

  ## The fix
  Return the Conflict, and let the queue bring the key back. If you must retry in
  place, put the read inside the loop.

  ## In the real world
  `RetryOnConflict` helps only if its function reads the object again, and a read
  from the cache may give the same stale copy. A few Conflicts are the price of
  having no locks, and no reason for an alert.

  ## Next
  `stale-patch`: a patch is never refused. Is that the way out?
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

# A try takes 5ms and then waits 10ms, so 19.8s hold 1,320 of them.
expect:
  retry: {finalizers.final: 0, conflicts: {atLeast: 1300, atMost: 1330}}
  requeue: {finalizers.final: 1, conflicts: 1}

try:
  - set: timeline.slow.skip=true
    note: If it wins the race, the bug never shows.

sliders:
  - label: Latency of the update
    vary: timeline.slow.slowCalls.latency=5ms,20ms,50ms,100ms,200ms,500ms,1s
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms
