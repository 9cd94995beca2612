# Each lane is one story of the operator, worked out by hand.
duration: 20m
cluster: {replicas: 3, synchronous: 1}
controllers:
  - {name: calm, type: operator}
  - {name: scale-up, type: operator}
  - {name: scale-down-past-the-primary, type: operator}
  - {name: to-zero-and-back, type: operator}
  - {name: reload, type: operator}
  - {name: more-storage, type: operator}
  - {name: dead-for-good, type: operator}
  - {name: cut-off-for-good, type: operator}
  - {name: blind, type: operator}
  - {name: no-rewind, type: operator, override: {plant: {postgres: {rewind: false}}}}
  - {name: crowded, type: operator, override: {clients: {connections: 194}}}
  - {name: pooled, type: operator, override: {clients: {connections: 194}, cluster: {pooler: 30}}}
timeline:
  - {at: 10s, lanes: [scale-up], set: {replicas: 5}}
  - {at: 10s, lanes: [scale-down-past-the-primary], failNode: {target: db-0, for: 30s}}
  - {at: 2m, lanes: [scale-down-past-the-primary], set: {replicas: 1, synchronous: 0}}
  - {at: 10s, lanes: [to-zero-and-back], set: {replicas: 0}}
  - {at: 2m, lanes: [to-zero-and-back], set: {replicas: 3}}
  - {at: 10s, lanes: [reload], set: {parameters: {work_mem: 64MB}}}
  - {at: 10s, lanes: [more-storage], set: {storage: 20Gi}}
  - {at: 10s, lanes: [dead-for-good], failNode: db-2}
  - {at: 10s, lanes: [cut-off-for-good], partition: {cut: db-2, from: api}}
  - {at: 10s, lanes: [blind], sensorOutage: {sensor: health, mode: timeout, for: 10m}}
  - {at: 10s, lanes: [no-rewind], partition: {cut: primary, from: [nodes, api, controller], for: 1m}}
expect:
  calm: {apiWrites: 0, apiReads: 0, commands: 0, reconciles: 21, downtime: 0s, violates: []}
  scale-up: {healthy.final: 5, creates: 2, downtime: 0s, violates: []}
  scale-down-past-the-primary: {replicas.final: 1, failovers: 1, switchovers: 1, lostWrites: 0, violates: []}
  to-zero-and-back: {replicas.trough: 0, healthy.final: 3, lostWrites: 0, violates: []}
  reload: {commands: 6, serving.trough: 3, drifted.final: 0, violates: []}   # a write and a reload each
  more-storage: {diskSize.final: 20Gi, resizes: 3, downtime: 0s, violates: []}
  # 50s of grace, 300s of toleration and 30s to stop; 6m until the volume is
  # taken by force; 5s to detach, 5s to attach, 1s to mount and 5s to start.
  dead-for-good: {serving.settlingTime: {atLeast: 756s, atMost: 760s}, violates: []}
  # The same, but Postgres runs on, unknown to the control plane, until its volume is taken.
  cut-off-for-good: {healthy.final: 3, serving.peak: 3, serving.iae: {atLeast: 11, atMost: 11.1}, violates: []}
  # Probes that all fail are no reason to fail over.
  blind: {failovers: 0, downtime: 0s, commands: 0, violates: []}
  no-rewind: {failovers: 1, healthy.final: 3, lostWrites: 0, violates: []}
  crowded: {connections.final: 97, writable.final: 0.5, downtime: 10m}
  pooled: {connections.final: 30, writable.final: 1, downtime: 0s}
