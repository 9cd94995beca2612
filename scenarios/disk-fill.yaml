title: One lost threshold event lets a disk fill up
chapter: Disks and settings
lesson: |
  ## The question
  A 10Gi disk should be resized when it is 80% full. A data import takes it past
  80%, and the event that reports this is lost. Is the disk resized before it is
  full?

  ## What to watch
  A collector measures the disk, and sends an event only when usage crosses the
  threshold. It sends nothing at 81% or at 99%.

  - `edge` acts only on that event. The disk fills, and from then on every insert
    fails. Postgres still serves reads, and its Pod stays Ready.
  - `no-resync` would resize the disk in any reconcile, but nothing triggers one
    until its health check reports that inserts are failing.
  - `operator` has a resync, which finds that the disk is above the threshold.
  - `watchdog` needs no events, because it runs `df` every 5s. Compare its
    `probes` and `apiReads`, and multiply them by 3,000 databases.

  ## The fix
  Use events to react quickly, and a slow resync in case an event is lost. The
  resync period must be much shorter than the time from the threshold to a full
  disk, which is three and a half minutes in this example.

  ## In the real world
  When tables fill the disk, inserts fail with "could not extend file". Postgres
  reuses its WAL files, so it keeps running, except that each checkpoint panics
  and causes a crash recovery. A resize has two steps: the provider enlarges the
  device, and then the node enlarges the filesystem.

  ## Next
  `resize-cooldown`: the controller acts in time, but the provider refuses the
  resize.
duration: 20m
signal: diskUsage

cluster:
  replicas: 1
  storage: 10Gi
plant:
  initial: {diskUsed: 6Gi}

controllers:
  - edge
  - {name: no-resync, type: operator, resync: off}
  - operator   # adds 50% when the disk is 80% full, and resyncs every minute
  - watchdog

timeline:
  - at: 1m
    name: lost
    dropEvents: {kind: DiskUsage, count: 1}
  - at: 1m
    name: import
    bulkImport: {size: 5Gi, rate: 10MB/s}

expect:
  # Full at 1m + 4Gi ÷ 10MB/s = 8m9s, which leaves 11m51s.
  edge: {diskUsage.peak: 100%, resizes: 0, downtime: {atLeast: 11m50s, atMost: 11m52s}, violates: [converges, disk-not-full]}
  # A resize takes 40s, after the next health check.
  no-resync: {diskUsage.peak: 100%, resizes: 1, downtime: {atLeast: 40s, atMost: 46s}, violates: [disk-not-full]}
  operator: {diskUsage.peak: {atMost: 93%}, downtime: 0s, reconciles: {atMost: 50}, violates: []}
  watchdog: {diskUsage.peak: {atMost: 85%}, downtime: 0s, reconciles: 241, probes: {atLeast: 720}, apiReads: {atLeast: 480}}   # one check every 5s

try:
  - set: controllers.operator.resync=10m
    note: With a resync period this long, the disk fills before the next check.

sliders:
  - label: Resync period of operator
    vary: controllers.operator.resync=15s,30s,1m,2m,5m,10m,off
  - label: Import rate
    vary: timeline.import.bulkImport.rate=2MB/s..30MB/s:2MB/s
