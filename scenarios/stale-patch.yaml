title: A patch that is never refused
chapter: Sharing an object
lesson: |
  ## The question
  Conflicts are a nuisance, and a merge patch has none. Two controllers each add a
  finalizer to the same cluster at the same time. Is a patch the way out?

  ## What to watch
  Both read an empty list. `backups` gets its write in first. The patch of `patch`
  then says that the list is `[protection]`, and a merge patch replaces a list
  whole. No one gets an error. `backups` wakes only on a change of generation, so
  it never notices, and when the cluster is deleted its cleanup will not run.

  `locked-patch` sends the resourceVersion along, is refused, reads again, and
  adds to the list as it now is. So does `update`.

  ## The fix
  Patch a list that others write only with an optimistic lock. A plain patch is
  for a field that is yours alone.

  ## In the real world
  `client.MergeFrom` makes a plain merge patch, and `MergeFromWithOptimisticLock`
  adds the version. Conditions and owner references are lists too. A strategic
  merge would keep both, but custom resources have none.

  ## Next
  `hot-loop`: a controller needs no rival to keep an object busy.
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
    note: An owner that watches its finalizer puts it back, unless a deletion comes first.

sliders:
  - label: Latency of the write
    vary: timeline.slow.slowCalls.latency=1ms,10ms,100ms,500ms,1s,2s,5s
  - label: API latency
    vary: api.latency=5ms,10ms,20ms,50ms,100ms
