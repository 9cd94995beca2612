title: What promoting a replica in another region loses
chapter: Backups, drains and regions
lesson: |
  ## The question
  A replica in another region follows your primary. A person promotes it, and
  sends the clients there. Which commits are lost?

  ## What to watch
  The clients make 100 commits a second, and none waits for the other region.

  - In `streaming`, the home region fails. The replica was 60ms behind, so it
    lacks the last 6 commits.
  - In `from-archive`, the replica gets WAL only when a file is archived, which
    is every 5 minutes. It lacks all 4 minutes since the last file.
  - In `still-running`, only the link between the regions fails. The home primary
    keeps accepting commits, before and after the promotion, and all are lost.
  - In `planned`, the home primary is demoted first. It sends all its WAL as it
    shuts down, so nothing is lost.

  In each lane the home cluster is later made a follower. Where it has commits
  that the new primary lacks, the operator rewinds it.

  ## The fix
  Stop the old primary before you promote the new one, whenever you can reach it.
  If you cannot, fence it some other way. Stream between regions if you cannot
  afford to lose a whole WAL file.

  ## In the real world
  Each region has its own Kubernetes cluster, so no Lease covers both. This lesson
  is based on github.com/patroni/patroni/issues/2587.

  ## Next
  `missing-rbac`: an upgrade that breaks nothing until the disk must grow.
duration: 30m
signal: primaries

cluster:
  replicas: 3
  archive: {timeout: 5m}
remote: {latency: 50ms}

controllers:
  - {name: streaming, type: operator}
  - {name: from-archive, type: operator, override: {remote: {follows: archive}}}
  - {name: still-running, type: operator}
  - {name: planned, type: operator}

timeline:
  - at: 9m
    lanes: [streaming, from-archive]
    failRegion: {region: home, for: 6m}
  - at: 9m
    name: cut
    lanes: [still-running]
    cutRegions: {for: 6m}
  - at: 10m55s
    lanes: [planned]
    set: {follower: true}
  - at: 11m
    name: promotion
    promoteRemote: {}
  - at: 14m
    lanes: [streaming, from-archive, still-running]
    set: {follower: true}

expect:
  streaming: {lostWrites: 6, primaries.peak: 1, healthy.final: 3, violates: [no-lost-writes]}
  from-archive: {lostWrites: 24000, healthy.final: 3, violates: [no-lost-writes]}
  # Five minutes from the cut until the home primary is demoted. The clients keep their connections until then.
  still-running: {lostWrites: 30006, primaries.peak: 2, violates: [no-lost-writes, one-primary]}
  planned: {lostWrites: 0, primaries.peak: 1, healthy.final: 3, violates: []}

try:
  - set: cluster.archive.timeout=30s
    note: A shorter archive_timeout bounds what the replica lacks.

sliders:
  - label: Latency between the regions
    vary: remote.latency=10ms,50ms,100ms,250ms,1s
  - label: Archive timeout
    vary: cluster.archive.timeout=30s,1m,2m,5m,10m
