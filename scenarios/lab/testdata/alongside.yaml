title: Faults and counters are the subject's; invariants are everyone's
duration: 1m
alongside: [level]
controllers:
  - {name: deaf, type: edge}
  - {name: alone, type: edge, alongside: []}
  - {name: racing, type: level}
timeline:
  - {at: 10s, lanes: [deaf, alone], dropEvents: {for: 1m}}
  - {at: 10s, set: {replicas: 3}}
expect:
  deaf: {creates: 0, reconciles: 0, apiReads: 0, replicas.final: 3, violates: []}
  alone: {replicas.final: 1}
  racing: {creates: 2, replicas.peak: 5, replicas.final: 3, violates: [no-double-create]}

# Sentences
# deaf: reached 3 Pods after 20ms; the update of db at 10s triggered level's reconcile, which read from the API server
