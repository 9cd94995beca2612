title: Two Pods are deleted, and their events are lost
duration: 12m
eventLimit: 200000
measureFrom: 7m13s

cluster: {replicas: 6}

controllers:
  - {name: mine, file: lost-event.star}

timeline:
  - {at: 35s, set: {replicas: 4}}
  - {at: 7m13s, dropEvents: {kind: Pod, probability: 1, for: 10s}}
  - {at: 7m13s, deletePod: {count: 2}}

expect:
  mine:
    violates: []
    desired.final: 4
    desired.peak: 4
    ready.final: 4
    creates: 2
    deletes: 2
    replicas.settlingTime: {atMost: 2m1s}
    reconciles: {atMost: 190}
