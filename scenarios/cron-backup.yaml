title: Backups stop when an operator does not watch its CronJob
chapter: Loops on loops
lesson: |
  ## The question
  A kopf-style operator creates a CronJob from a backup schedule. One correct
  handler runs on create, update and resume: it reads the CronJob, and creates or
  repairs it. Then someone deletes the CronJob. Does the operator recreate it?

  ## What to watch
  A backup is due every 10 minutes, and the CronJob is deleted at 25m.

  - `handlers` does nothing. Its handler runs when the schedule differs from the
    last one that it handled, and the schedule has not changed. Every status looks
    healthy, but no backups are taken.
  - `restarted` is the same operator, but its Pod happens to be replaced at 55m.
    The resume handler runs, and recreates the CronJob. Frequent restarts can hide
    this bug in a busy cluster.
  - `timer` also runs the handler every 8 minutes. It recreates the CronJob at
    32m, after one missed backup.
  - `child-watch` watches the CronJob, so the deletion triggers the handler.

  ## The fix
  Watch the objects that you create, and also run the handler on a timer in case
  an event is lost. Level-triggered logic helps only if something runs it when the
  actual state changes.

  ## In the real world
  kopf stores the last handled spec in an annotation, and compares the current
  spec with it. To detect drift, use `@kopf.timer`, a daemon, or `@kopf.on.event`
  on the child object. Also alert on the age of the last backup, because that
  works even if the operator is wrong.

  ## Next
  `wal-archive`: what a backup needs besides a schedule, and what happens when
  that is down.
duration: 85m
signal: backupAge

cluster: {replicas: 1, backup: 10m}

controllers:
  - {name: handlers, type: kopf}
  - {name: restarted, type: kopf}
  - {name: timer, type: kopf, timer: 8m}
  - {name: child-watch, type: kopf, watchChildren: true}

timeline:
  - {at: 25m, name: deletion, deleteObject: CronJob}
  - {at: 55m, lanes: [restarted], crashController: {for: 10s}}

# Eight backups are due, from 10m to 80m.
expect:
  handlers: {backups: 2, missedBackups: 6, backupAge.final: 65m, violates: [converges]}
  restarted: {backups: 5, missedBackups: 3, backupAge.peak: 40m, violates: []}
  timer: {backups: 7, missedBackups: 1, backupAge.peak: 20m, violates: []}
  child-watch: {backups: 8, missedBackups: 0, backupAge.peak: 10m, violates: []}

try:
  - set: controllers.timer.timer=1m
    note: A shorter timer misses no backup here, and costs one read per minute for each schedule.

figure:
  lanes: [handlers, timer, child-watch]

sliders:
  - label: Period of the timer lane
    vary: controllers.timer.timer=1m..20m:1m
  - label: When the CronJob is deleted
    vary: timeline.deletion.at=5m..50m:5m
