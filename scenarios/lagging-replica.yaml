title: Promoting the wrong standby loses synchronous commits
chapter: Failing over
lesson: |
  ## The question
  With synchronous replication, every commit waits until one of the two standbys
  has it. Then the primary fails. Can a commit still be lost?

  ## What to watch
  db-1 is 30s behind, so db-2 confirms every commit.

  - `by-name` promotes the first standby by name, db-1. Thirty seconds of commits
    are lost. db-2 had them, but it is rewound to match db-1, which discards them.
  - `by-wal` asks each standby how much WAL it has flushed, and promotes db-2.

  In the other two lanes, the operator cannot reach db-2 for a minute.

  - `best-reachable` chooses among the standbys that respond. Only db-1 responds,
    so it is promoted. Its commits then hang until the operator can tell db-2 to
    follow it.
  - `quorum-check` first counts the responses. Each commit is on two of the three
    instances, and two instances are unreachable, so the remaining one may not
    have it. The operator leaves the database down, and waits.

  ## The fix
  Promote the standby with the latest WAL position, and only when enough standbys
  have responded that one of them must have every commit. Synchronous replication
  needs a quorum for the election as well as for each commit.

  ## In the real world
  The rule is R + W > N: the number of standbys that respond, plus the number that
  each commit waits for, must exceed the total number of standbys. This lesson is
  based on github.com/cloudnative-pg/cloudnative-pg/issues/1688.

  ## Next
  `split-brain`: the right standby is promoted, but the old primary is still
  running.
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
    note: Without synchronous replication, even the most up-to-date standby is missing some commits.

figure:
  signal: replicationLag
  lanes: [by-name, by-wal]
  to: 2m

sliders:
  - label: Lag of db-1
    vary: timeline.slow.slowReplica.lag=5s..50s:5s
  - label: Synchronous standbys
    vary: cluster.synchronous=0..2
