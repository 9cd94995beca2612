title: Metrics count from the first action, and a lane must end quiet
duration: 100s
api: {latency: 0s}
controllers:
  - {name: step, type: level}
  - {name: untouched, type: level}
  - {name: flapping, type: level}
  - {name: busy, type: level}
  - {name: just-quiet, type: level, override: {plant: {podStart: 89s}}}
  - {name: not-quiet, type: level, override: {plant: {podStart: 91s}}}
timeline:
  - {at: 5s, note: A note is not an action.}
  - {at: 60s, lanes: [step], set: {replicas: 5}}
  - {at: 10s, every: 20s, until: 50s, lanes: [flapping], set: {replicas: 2}}
  - {at: 20s, every: 20s, until: 59s, lanes: [flapping], set: {replicas: 1}}
  - {at: 0s, lanes: [busy], slowCalls: {verb: create, latency: 3s, for: 1h}}
  - {at: 0s, lanes: [busy], set: {replicas: 99}}
  - {at: 0s, lanes: [just-quiet, not-quiet], set: {replicas: 2}}
expect:
  step: {desired.mean: 5, desired.trough: 1, ready.settlingTime: 5.1s, ready.mean: 4.49}   # (5.1 × 1 + 34.9 × 5) / 40
  untouched: {replicas.settlingTime: 0s, replicas.riseTime: 0s, replicas.overshoot: 0, queueDepth.final: 0, violates: []}
  flapping: {replicas.reversals: 4, creates: 3, deletes: 2, replicas.settlingTime: 40s}
  busy: {creates: 33, queueDepth.peak: 1, violates: [converges, goes-quiet]}
  just-quiet: {violates: []}
  not-quiet: {violates: [goes-quiet]}
