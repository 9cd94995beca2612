version: 1
title: A scenario of format 1
lesson: |
  It uses a *little* of many things.
seed: 7
start: "14:00"
duration: 1m
cluster: {replicas: 1}
plant: {nodes: 5, podStart: {min: 2s, max: 4s}}
api:
  latency: 5ms
  watchDelay: {Pod: 2.5s, default: 0s}
x-loop: &loop {requeueAfter: 20s, writeStatus: false}
controllers:
  - edge
  - {type: cached, <<: *loop}
  - {name: mine, file: script.star}
invariants:
  - {name: at-most-three, signal: replicas, atMost: 3}
observed:
  replicas: replicas.csv
timeline:
  - {at: 5s, dropEvents: {kind: PostgresCluster, count: 1}, lanes: [edge]}
  - {at: "14:00:05", name: scale-up, set: {replicas: 3}, note: Three are asked for.}
  - when: {verb: create, kind: Pod, nth: 2}
    lanes: [mine]
    crashController: {for: 2s}
expect:
  edge: {replicas.final: 1, replicas.settlingTime: never, violates: [converges]}
  cached: {replicas.final: 3, doubleCreates: {atLeast: 1}}
  mine: {replicas.peak: 3, violates: []}
