title: The cluster scales up and down, and Pods are deleted
duration: 6m
eventLimit: 200000
measureFrom: 3m20s

cluster: {replicas: 4}

controllers:
  - {name: mine, file: close-the-loop.star}

timeline:
  - {at: 7s, set: {replicas: 7}}
  - {at: 1m15s, deletePod: {count: 2}}
  - {at: 3m20s, set: {replicas: 2}}

expect:
  mine:
    violates: []
    desired.final: 2
    desired.peak: 7
    ready.final: 2
    creates: 5
    deletes: 5
    replicas.settlingTime: {atMost: 1m}
    reconciles: {atMost: 450}
