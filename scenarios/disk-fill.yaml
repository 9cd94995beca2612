title: A disk crosses 80% only once
chapter: Disks and settings
lesson: |
  ## The question
  A 10Gi disk is to be grown when it is 80% full. An import takes it there, and
  the event that says so is lost. Is it grown in time?

  ## What to watch
  A collector samples the disk, and sends an event only as usage crosses the
  threshold. At 81% and at 99% it is silent.

  - `edge` acts on that event alone. The disk fills, and every insert fails
    from then on. Postgres still serves reads, and its Pod stays Ready.
  - `no-resync` would grow the disk in any pass, but nothing wakes it until
    its health check reports that inserts are failing.
  - `operator` has a resync, which finds the disk above the threshold.
  - `watchdog` needs no events, since it runs `df` every 5s. Compare its
    `probes` and `apiReads`, and multiply by three thousand databases.

  ## The fix
  Let edges make it quick and a slow timer make it sure. The timer must be well
  inside the time from the threshold to full, which here is three and a half
  minutes.

  ## In the real world
  When tables fill the disk, inserts fail with "could not extend file". Postgres
  reuses its WAL files, so it stays up, except that each checkpoint panics and
  costs a crash recovery. Growing the disk takes two steps: the provider
  enlarges the device, and then the node the filesystem.

  ## Next
  `resize-cooldown`: the controller acts in time, and the provider says no.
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
  - operator   # grows by half at 80%, and resyncs every minute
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
  watchdog: {diskUsage.peak: {atMost: 85%}, downtime: 0s, reconciles: 241, probes: {atLeast: 720}, apiReads: {atLeast: 480}}   # a round every 5s

try:
  - set: controllers.operator.resync=10m
    note: A net that is too coarse catches nothing.

sliders:
  - label: Resync of operator
    vary: controllers.operator.resync=15s,30s,1m,2m,5m,10m,off
  - label: Import rate
    vary: timeline.import.bulkImport.rate=2MB/s..30MB/s:2MB/s
