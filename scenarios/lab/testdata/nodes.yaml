title: A dead node keeps its Pod, and its Pod keeps its name
duration: 20m
cluster: {replicas: 2}
signal: serving
controllers:
  - {name: blip, type: level}
  - {name: evicted, type: level}
  - {name: no-room, type: level, override: {plant: {nodes: 2}}}
  - {name: named, type: cached, guard: names}
  - {name: named-returns, type: cached, guard: names}
  - {name: stuck-terminating, type: level, override: {plant: {nodes: 2}}}
timeline:
  - {at: 1m, lanes: [blip], failNode: {target: node-2, for: 20s}}
  - {at: 1m, lanes: [evicted, no-room, named], failNode: replica}
  - {at: 1m, lanes: [named-returns], failNode: {target: replica, for: 10m}}
  - {at: 70s, lanes: [stuck-terminating], deletePod: {target: replica, for: 2m}}
expect:
  blip: {serving.settlingTime: 25s, replicas.trough: 2, creates: 0}
  # Unready from 50s after the death; replaced from 350s; ready 5.115s later.
  evicted: {serving.iae: 355.115, ready.iae: 305.115, replicas.settlingTime: 350.015s, creates: 1}
  no-room: {replicas.final: 2, ready.final: 1, violates: []}
  named: {replicas.final: 1, creates: 0, violates: [converges]}
  named-returns: {replicas.settlingTime: {atLeast: 10m, atMost: 10m1s}, creates: 1}
  # A terminating Pod still holds its node.
  stuck-terminating: {replicas.settlingTime: 15ms, ready.settlingTime: 2m5.1s}

# Sentences
# named: ended with 1 of 2 Pods serving; the name db-1 was still taken: db-1 stayed Terminating, because the kubelet of node-2 could not confirm that it had stopped
