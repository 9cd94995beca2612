title: Two clusters lose Pods that are slow to start and to stop
duration: 5m
eventLimit: 200000

cluster: {replicas: 5, count: 2}
plant: {podStart: 25s, podStop: 20s}

controllers:
  - {name: mine, file: close-the-loop.star}

timeline:
  - {at: 23s, deletePod: {count: 3}}

expect:
  mine:
    violates: []
    desired.final: 10
    desired.peak: 10
    ready.final: 10
    creates: 6
    deletes: 0
    replicas.settlingTime: {atMost: 1m}
    reconciles: {atMost: 750}
