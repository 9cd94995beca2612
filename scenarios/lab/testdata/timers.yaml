title: What wakes a reconciler, and what does not
duration: 65s
x-quiet: &quiet {type: cached, resync: off, writeStatus: false}
controllers:
  - {name: idle, <<: *quiet}
  - {name: resync, <<: *quiet, resync: 20s}
  - {name: restarted, <<: *quiet, resync: 20s}
  - {name: priority, <<: *quiet, requeueAfter: 50s}
  - {name: classic, <<: *quiet, requeueAfter: 50s, queue: classic}
  - {name: all-events, <<: *quiet}
  - {name: generation, <<: *quiet, predicate: generation}
  - {name: failing, type: watchdog, period: 20s}
  - {name: conflicted, type: level, resync: off}
timeline:
  - {at: 30s, lanes: [restarted], crashController: }
  - {at: 30s, lanes: [priority, classic, all-events, generation], killPostgres: }
  - {at: 0s, lanes: [failing], failCalls: {for: 1h}}
  - {at: 30s, lanes: [conflicted], failCalls: {verb: patch, error: Conflict, count: 2}}
  - {at: 30s, lanes: [conflicted], set: {replicas: 0}}
expect:
  idle: {reconciles: 1, apiReads: 0, apiWrites: 0}
  resync: {reconciles: 4}      # 0, 20, 40, 60
  restarted: {reconciles: 4}   # 0, 20, 30, 50
  priority: {reconciles: 3}    # 0, and the events at 30 and 35, which use up the timer
  classic: {reconciles: 4}     # and 50
  all-events: {reconciles: 3}
  generation: {reconciles: 1, missedEvents: 0}
  failing: {reconciles: 4, errors: 4}   # a watchdog has no backoff
  conflicted: {conflicts: 2, errors: 2, violates: []}
