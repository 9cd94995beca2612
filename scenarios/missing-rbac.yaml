title: A missing permission shows only when it is needed
chapter: Backups, drains and regions
lesson: |
  ## The question
  An upgrade of the operator ships a new role, which leaves out one verb: `patch`
  on PersistentVolumeClaims. The new operator starts, and every cluster is Ready.
  When does anyone find out?

  ## What to watch
  The upgrade is at 10 minutes. The disk grows steadily, and reaches the 80%
  threshold after about 45 minutes.

  - `complete` patches the claim, and the disk grows.
  - `missing-verb` has no errors for 35 minutes, because it has no reason to patch
    a claim. Then every attempt is Forbidden, and the disk fills.
  - `alerted` has the same role, but someone acts on the errors and adds the verb
    after ten minutes. The next retry succeeds, while there is still room.

  ## The fix
  The API server checks a permission only when it is used, and an operator uses
  some only in an emergency. Generate the role from the code, and run the tests
  with that role and not as an administrator. Check permissions at startup with a
  SelfSubjectAccessReview, and alert on reconcile errors.

  A status is a resource of its own. A role that allows every verb on
  `PostgresCluster` still cannot write `PostgresCluster/status`.

  ## In the real world
  Zalando's operator began to patch claims in version 1.13, and its Helm chart did
  not always grant that: github.com/zalando/postgres-operator/issues/2781.

  ## Next
  `alerts`: which alerts notice a controller that has stopped working?
duration: 90m
signal: diskUsage

cluster:
  replicas: 1
  storage: 10Gi
plant:
  initial: {diskUsed: 5.5Gi}
clients:
  writeRate: 1MB/s

controllers:
  - name: complete
    type: operator
    role: &role
      - {resources: PostgresCluster, verbs: read}
      - {resources: PostgresCluster/status, verbs: update}
      - {resources: [Pod, PersistentVolumeClaim], verbs: [read, create, patch, delete]}
      - {resources: [Service, ConfigMap, Lease, Pooler, Certificate, BackupSchedule], verbs: any}
  - {name: missing-verb, type: operator, role: *role}
  - {name: alerted, type: operator, role: *role}

timeline:
  - name: new-role
    at: 10m
    lanes: [missing-verb, alerted]
    revoke: {resources: PersistentVolumeClaim, verbs: patch}
  - name: upgrade
    at: 10m
    restartController: {for: 10s}
  - name: repair
    at: 55m
    lanes: [alerted]
    grant: {resources: PersistentVolumeClaim, verbs: patch}

expect:
  complete: {forbiddenCalls: 0, resizes: 1, downtime: 0s, violates: []}
  # Full at 4.5Gi ÷ 1MB/s = 80m32s, which leaves 9m28s of the run. Each checkpoint then panics, so the status keeps changing.
  missing-verb: {resizes: 0, diskUsage.peak: 100%, downtime: {atLeast: 9m27s, atMost: 9m29s}, violates: [disk-not-full, converges, goes-quiet]}
  # 5.5Gi + 1MB/s × 56m is 86.3% of the disk.
  alerted: {forbiddenCalls: {atLeast: 1}, resizes: 1, diskUsage.peak: {atMost: 87%}, downtime: 0s, violates: []}

try:
  - set: clients.writeRate=100kB/s
    note: If the disk grows slowly, the run ends with no error at all.
  - set: [timeline.new-role.revoke.resources=PostgresCluster/status, timeline.new-role.revoke.verbs=update]
    note: Without its status the operator still grows the disk, but cannot report that it is filling.
  - set: timeline.new-role.revoke.verbs=list
    note: Without list, the cache never fills and no worker starts. That fails at once, so it is easier to find.

sliders:
  - label: Write rate
    vary: clients.writeRate=250kB/s..2MB/s:250kB/s
  - label: When the verb is added
    vary: timeline.repair.at=45m..85m:5m
