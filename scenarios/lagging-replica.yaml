title: The wrong successor loses commits, even synchronous ones
chapter: Failing over
lesson: |
  ## The question
  Every commit waits until one of two standbys has it. The primary dies. Can a
  commit still be lost?

  ## What to watch
  db-1 runs 30s behind, so it is always db-2 that confirms.

  - `by-name` promotes the first standby, db-1. Thirty seconds of commits are
    gone, and db-2, which had them, is rewound to match: it discards them.
  - `by-wal` asks each standby how far it has flushed, and promotes db-2.

  In the other two lanes the operator cannot reach db-2 for a minute.

  - `best-reachable` ranks those that answer. The best of one is db-1, whose
    commits then hang until db-2 can be told to follow it.
  - `quorum-check` counts first. A commit is on two instances of three, and two
    are missing, so it may be on neither of the rest. It stays down, and waits.

  ## The fix
  Rank by position in the WAL, and only when enough have answered that one of
  them must have every commit. Synchronous commit is half of a quorum protocol;
  the election is the other half.

  ## In the real world
  The rule is R + W > N: standbys that answer, plus standbys that each commit
  waits for, must exceed all standbys. Modelled on
  github.com/cloudnative-pg/cloudnative-pg/issues/1688.

  ## Next
  `split-brain`: the right standby is promoted, and the old primary was not
  dead.
duration: 5m

cluster:
  replicas: 3
  synchronous: 1
clients:
  writes: 100/s

controllers:
  - {name: by-name, type: operator, rank: name}
  - {name: by-wal, type: operator}
  - {name: best-reachable, type: operator, quorumCheck: false}
  - {name: quorum-check, type: operator}

timeline:
  - at: 0s
    name: slow
    slowReplica: {target: db-1, lag: 30s, for: 1m}
  - at: 1m
    lanes: [best-reachable, quorum-check]
    partition: {cut: db-2, from: controller, for: 1m}
  - at: 1m
    failNode: {target: primary, for: 2m}

expect:
  # 100/s × (30s − the 10ms by which db-2 trails)
  by-name: {lostWrites: 2999, violates: [no-lost-writes]}
  by-wal: {lostWrites: 0, downtime: {atMost: 20s}, violates: []}
  best-reachable: {lostWrites: 2999, rerouting: {atMost: 2s}, standbyWait: {atLeast: 50s}, violates: [no-lost-writes]}
  quorum-check: {lostWrites: 0, downtime: {atLeast: 1m}, detecting: {atMost: 13s}, violates: []}

try:
  - set: cluster.synchronous=0
    note: Without synchronous commit, even the best standby lacks something.

sliders:
  - label: Lag of db-1
    vary: timeline.slow.slowReplica.lag=5s..50s:5s
  - label: Synchronous standbys
    vary: cluster.synchronous=0..2
