title: A merge patch can overwrite another controller's change
chapter: Sharing an object
lesson: |
  ## The question
  An update can fail with a Conflict, but a plain merge patch cannot. Two
  controllers each add a finalizer to the same cluster at the same time. Is it
  safe for them to use a patch?

  ## What to watch
  Both controllers read an empty list of finalizers, and `backups` writes first.
  The `patch` controller then sets the list to `[protection]`, and a merge patch
  replaces the whole list. Neither controller gets an error. `backups` reconciles
  only when the generation changes, so it never notices. Its cleanup will not run
  when the cluster is deleted.

  `locked-patch` includes the resourceVersion in its patch. It gets a Conflict,
  reads the cluster again, and adds its finalizer to the current list. `update`
  does the same.

  ## The fix
  When you patch a list that other controllers also write, include the
  resourceVersion as an optimistic lock. Use a plain patch only for fields that no
  other controller writes.

  ## In the real world
  `client.MergeFrom` creates a plain merge patch, and
  `MergeFromWithOptimisticLock` adds the resourceVersion. Conditions and owner
  references are lists too. A strategic merge patch would keep both entries, but
  custom resources do not support it.

  ## Next
  `hot-loop`: a controller can trigger its own reconciles forever.
duration: 30s
signal: finalizers

alongside:
  - {name: backups, type: protector, finalizer: backups, write: locked-patch, predicate: generation}

controllers:
  - {name: patch, type: protector, write: patch}
  - {name: locked-patch, type: protector, write: locked-patch}
  - {name: update, type: protector, write: update}

timeline:
  - at: 10s
    name: slow
    slowCalls: {verb: write, latency: 2s}
  - at: 10s
    set: {protected: true}

expect:
  patch: {finalizers.final: 1, conflicts: 0, violates: [no-lost-finalizer]}
  locked-patch: {finalizers.final: 2, conflicts: 1, violates: []}
  update: {finalizers.final: 2, conflicts: 1, violates: []}

try:
  - set: alongside.backups.predicate=none
    note: If backups sees every change, it restores its finalizer, unless the cluster is deleted first.

figure:
  kind: sequence
  layout: overlay

sliders:
  - label: Latency of the write
    vary: timeline.slow.slowCalls.latency=1ms,10ms,100ms,500ms,1s,2s,5s
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms
