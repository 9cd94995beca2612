# A loopsim scenario. `loopsim explain KEY` describes any key.
title: My first scenario
duration: 2m

# The spec at time 0. The cluster starts in its desired state.
cluster:
  replicas: 1

# latency is the duration of an API call. watchDelay is how far a cache lags behind the
# API server.
api:
  latency: 5ms
  watchDelay: 0s

# Each controller runs in its own lane, which is a separate copy of the simulation with
# the same faults.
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
    note: A Pod is deleted, and its events are lost.

# The expected results. `loopsim run` checks them, and exits with status 1 if any is not
# met.
expect:
  edge: {replicas.final: 2}
  level: {replicas.final: 3, violates: []}
  cached: {replicas.final: 3, replicas.settlingTime: {atMost: 1m}}
