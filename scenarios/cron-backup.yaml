title: Handlers that never hear of a deleted child
chapter: Loops on loops
lesson: |
  ## The question
  An operator in kopf's style turns a backup schedule into a CronJob. One function
  handles create, update and resume, and it is a good one: it reads the CronJob, and
  makes or mends it. A backup is due every 10 minutes, and at 25m someone deletes the
  CronJob. Does it come back?

  ## What to watch
  - `handlers` does nothing. Its function runs when the schedule differs from the one
    last handled, and that has not changed. Every status is green, and no backup is taken.
  - `restarted` is the same operator, whose Pod happens to be replaced at 55m. Resume
    runs, and mends the damage. That is why the bug hides in a busy cluster.
  - `timer` runs the function every 8 minutes regardless. It finds the gap at 32m, one
    backup too late.
  - `child-watch` is woken by the deletion itself.

  ## The fix
  Level-triggered logic needs level-triggered waking. Watch what you make, and keep a
  timer for the event that is lost.

  ## In the real world
  kopf keeps the spec that it last handled in an annotation, and compares with that.
  Drift needs `@kopf.timer`, a daemon, or `@kopf.on.event` on the child. Alert on the age
  of the last backup, which needs no operator to be right.

  ## Next
  `alerts`: with many clusters, no one is looking. How do you hear that a loop
  is stuck?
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

# Eight are due, from 10m to 80m.
expect:
  handlers: {backups: 2, missedBackups: 6, backupAge.final: 65m, violates: [converges]}
  restarted: {backups: 5, missedBackups: 3, backupAge.peak: 40m, violates: []}
  timer: {backups: 7, missedBackups: 1, backupAge.peak: 20m, violates: []}
  child-watch: {backups: 8, missedBackups: 0, backupAge.peak: 10m, violates: []}

try:
  - set: controllers.timer.timer=1m
    note: A quicker timer loses nothing here, and costs a read a minute for each schedule.

sliders:
  - label: Timer of timer
    vary: controllers.timer.timer=1m..20m:1m
  - label: When the CronJob is deleted
    vary: timeline.deletion.at=5m..50m:5m
