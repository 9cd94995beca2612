title: The spec changes again before the new Pods reach the cache
duration: 8m
eventLimit: 200000

cluster: {replicas: 5, name: orders}
api:
  watchDelay: {Pod: 20s}

controllers:
  - {name: mine, file: double-create.star}

timeline:
  - {at: 12s, set: {replicas: 2}}
  - {at: 2m5s, set: {replicas: 4}}
  - {at: 2m9s, set: {replicas: 7}}
  - {at: 4m30s, deletePod: {count: 2}}

expect:
  mine:
    violates: []
    desired.final: 7
    desired.peak: 7
    ready.final: 7
    creates: 7
    deletes: 3
    reconciles: {atMost: 170}
    apiReads: {atMost: 2}   # one list call to fill each cache
