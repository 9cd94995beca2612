title: A call commits halfway, and a crash or a lost reply can fall either side
duration: 1m
api: {latency: 2s}
controllers:
  - {name: plain, type: edge}
  - {name: crash-before, type: edge}
  - {name: crash-after, type: edge}
  - {name: refused, type: edge}
  - {name: reply-lost, type: edge}
  - {name: slow, type: edge}
  - {name: resumes, type: level}
  - {name: fooled, type: cached, guard: expectations, override: {api: {latency: 5ms, watchDelay: {Pod: 1s}}}}
timeline:
  # The event arrives at 11s. The two creates commit at 12s and 14s.
  - {at: 10s, set: {replicas: 3}}
  - {at: 11.9s, lanes: [crash-before], crashController: {for: 1s}}
  - {when: {verb: create, kind: Pod, nth: 1}, lanes: [crash-after, resumes], crashController: {for: 1s}}
  - {at: 10s, lanes: [refused], failCalls: {verb: create}}
  - {at: 10s, lanes: [reply-lost, fooled], failCalls: {verb: create, error: Timeout, applied: true}}
  - {at: 10s, lanes: [slow], slowCalls: {verb: create, latency: 10s, for: 1m}}
expect:
  plain: {creates: 2, replicas.riseTime: 2s, replicas.settlingTime: 4s, replicas.iae: 6, apiWrites: 2, apiReads: 0}
  crash-before: {creates: 0, apiWrites: 1, apiReads: 2}
  crash-after: {creates: 1, apiWrites: 1, replicas.final: 2}
  refused: {creates: 0, errors: 1, apiWrites: 1}
  reply-lost: {creates: 1, errors: 1, replicas.final: 2}
  slow: {replicas.settlingTime: 16s}   # 1 + 10 + 5
  resumes: {creates: 2, violates: []}
  # The failed create lowers the expectation, so the retry makes 2 on top of it.
  fooled: {creates: 3, doubleCreates: 1, replicas.final: 3}

# Sentences
# crash-before: ended with 1 of 3 Pods; it crashed at 11.9s with the work half done, and acts only on events
# refused: ended with 1 of 3 Pods; its Pod create call failed (InternalError), and it did not retry
