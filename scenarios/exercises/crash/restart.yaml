title: The controller restarts when all the Pods exist
duration: 3m
eventLimit: 200000

cluster: {replicas: 0}

controllers:
  - {name: mine, file: crash.star}

timeline:
  - {at: 10s, set: {replicas: 3}}
  - {at: 40s, crashController: {for: 5s}}

expect:
  mine:
    violates: []
    desired.final: 3
    desired.peak: 3
    ready.final: 3
    creates: 3
    deletes: 0
    replicas.settlingTime: {atMost: 1m1s}
    reconciles: {atMost: 80}
