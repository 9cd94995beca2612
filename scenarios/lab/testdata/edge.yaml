title: edge replaces a Pod once, whatever becomes of the three events of its deletion
duration: 1m
cluster: {replicas: 3}
controllers:
  - {name: calm, type: edge}
  - {name: repeated, type: edge}
  - {name: swapped, type: edge}
  - {name: first-lost, type: edge}
  - {name: all-lost, type: edge}
  - {name: own-delete, type: edge}
  - open-loop
timeline:
  - {at: 10s, lanes: [repeated], duplicateEvents: {kind: Pod, for: 1m}}
  - {at: 10s, lanes: [swapped], reorderEvents: {kind: Pod, count: 3}}
  - {at: 10s, lanes: [first-lost], dropEvents: {kind: Pod, count: 1}}
  - {at: 10s, lanes: [all-lost], dropEvents: {kind: Pod, count: 3}}
  - {at: 10s, lanes: [calm, repeated, swapped, first-lost, all-lost], deletePod: db-1}
  - {at: 10s, lanes: [own-delete, open-loop], set: {replicas: 1}}
expect:
  calm: {creates: 1, replicas.settlingTime: 5ms}
  repeated: {creates: 1, violates: []}
  swapped: {creates: 1, violates: []}
  first-lost: {creates: 1, replicas.settlingTime: 1.005s}   # podStop, the event and half a call
  all-lost: {creates: 0, missedEvents: 3, seen.final: 3, replicas.final: 2, replicas.steadyStateError: 1}
  own-delete: {creates: 0, deletes: 2, apiWrites: 2, violates: []}
  open-loop: {deletes: 2, apiReads: 0, violates: []}

# Sentences
# all-lost: ended with 2 of 3 Pods; the deletion of db-1 at 10s never reached it, and it never compares the result with the spec
