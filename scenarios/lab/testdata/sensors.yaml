title: Counting ready Pods orders more at each sample, until the samples catch up
duration: 3m
plant: {podStart: 12s}
controllers:
  - {name: sampled, type: level, counts: ready, override: {sensors: {ready: {period: 10s}}}}
  - {name: averaged, type: level, counts: ready, override: {sensors: {ready: {period: 10s, window: 40s}}}}
  - {name: polling, type: watchdog, counts: ready}
timeline:
  - {at: 1s, set: {replicas: 2}}
expect:
  # The edit and the sample at 10s order one each; the first is ready at 13.1s.
  sampled: {creates: 2, deletes: 1, seen.peak: 2, replicas.final: 2}
  # At 20s the mean is 1 + 6.9/40, which still rounds to 1. At 30s it is 1.6.
  averaged: {creates: 3, replicas.final: 2}
  # Read on demand, at 5s, 10s and 15s; the first is ready at 17.1s.
  polling: {creates: 3, replicas.final: 2}
