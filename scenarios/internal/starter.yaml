# A loopsim scenario. `loopsim explain KEY` says what any key means.
title: My first scenario
duration: 2m

# The spec at time 0. The cluster starts out converged.
cluster:
  replicas: 1

# How far away the API server is. A cache is watchDelay behind it.
api:
  latency: 5ms
  watchDelay: 0s

# One lane each. Every lane gets its own copy of the world, and the same faults.
controllers:
  - edge
  - level
  - {name: cached, type: cached, resync: 30s}

# What happens, and when. `loopsim explain timeline` lists the actions.
timeline:
  - at: 10s
    set: {replicas: 3}
  - at: 40s
    dropEvents: {kind: Pod, for: 5s}
  - at: 40s
    deletePod: {target: replica}
    note: A Pod is deleted, and no one is told.

# What should happen. With this, `loopsim run` is a test: it exits 1 on a miss.
expect:
  edge: {replicas.final: 2}
  level: {replicas.final: 3, violates: []}
  cached: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}
