title: Someone deletes a Pod
duration: 3m
eventLimit: 200000
measureFrom: 40s

cluster: {replicas: 1}

controllers:
  - {name: mine, file: close-the-loop.star}

timeline:
  - {at: 10s, set: {replicas: 3}}
  - {at: 40s, deletePod: {}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 3
    deletes: 0
    replicas.settlingTime: {atMost: 1m}
    reconciles: {atMost: 250}
