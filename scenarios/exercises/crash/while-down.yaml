title: The spec and the Pods change while the controller is down
duration: 7m
eventLimit: 200000
measureFrom: 4m

cluster: {replicas: 4}

controllers:
  - {name: mine, file: crash.star}

timeline:
  - {at: 15s, crashController: {for: 30s}}
  - {at: 25s, set: {replicas: 6}}
  - {at: 30s, deletePod: {}}
  - {at: 3m, crashController: {for: 1m}}
  - {at: 3m30s, set: {replicas: 2}}

expect:
  mine:
    violates: []
    desired.final: 2
    desired.peak: 2
    ready.final: 2
    creates: 3
    deletes: 4
    replicas.settlingTime: {atMost: 1m1s}
    reconciles: {atMost: 140}
